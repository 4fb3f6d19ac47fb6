// Wrong: one visited array serves both states, so a walk that has spent its break can shut out one
// that has not.
import java.io.*;
import java.util.*;

public class OneVisited {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        StringTokenizer header = new StringTokenizer(in.readLine());
        int n = Integer.parseInt(header.nextToken()), m = Integer.parseInt(header.nextToken());
        String[] grid = new String[n];
        for (int r = 0; r < n; r++) grid[r] = in.readLine();

        int[] down = {1, 0, -1, 0}, right = {0, 1, 0, -1};
        boolean[][] visited = new boolean[n][m];
        ArrayDeque<int[]> queue = new ArrayDeque<>();
        queue.add(new int[] {0, 0, 0, 1});
        visited[0][0] = true;
        while (!queue.isEmpty()) {
            int[] at = queue.poll();
            if (at[0] == n - 1 && at[1] == m - 1) {
                System.out.println(at[3]);
                return;
            }
            for (int way = 0; way < 4; way++) {
                int r = at[0] + down[way], c = at[1] + right[way];
                if (r < 0 || r >= n || c < 0 || c >= m || visited[r][c]) continue;
                int broken = at[2] + grid[r].charAt(c) - '0';
                if (broken > 1) continue;
                visited[r][c] = true;
                queue.add(new int[] {r, c, broken, at[3] + 1});
            }
        }
        System.out.println(-1);
    }
}
