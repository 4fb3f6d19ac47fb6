"""The most intervals that share no point, by trying every choice."""


def most(intervals, end):
    return max((1 + most(intervals, right) for left, right in intervals if left > end), default=0)


for _ in range(int(input())):
    print(most([tuple(map(int, input().split())) for _ in range(int(input()))], 0))
