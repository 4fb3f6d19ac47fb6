"""The longest path in a tree, from the distances between all pairs."""
n = int(input())
far = [[n * (u != v) for v in range(n)] for u in range(n)]
for _ in range(n - 1):
    u, v = map(int, input().split())
    far[u - 1][v - 1] = far[v - 1][u - 1] = 1
for k in range(n):
    for u in range(n):
        for v in range(n):
            far[u][v] = min(far[u][v], far[u][k] + far[k][v])
print(max(map(max, far)))
