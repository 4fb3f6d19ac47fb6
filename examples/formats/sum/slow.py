"""The sum of the array."""
input()
print(sum(map(int, input().split())))
