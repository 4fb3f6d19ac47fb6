// Wrong: it checks that every waypoint was passed, but not in which order.
import java.util.Scanner;

public class IgnoresOrder {
    static int n, m;
    static int[][] blocked, stop;

    static int routes(int r, int c, int passed) {
        if (r < 1 || r > n || c < 1 || c > n || blocked[r][c] == 1) return 0;
        if (stop[r][c] > 0) passed++;
        if (stop[r][c] == m) return passed == m ? 1 : 0;
        blocked[r][c] = 1;
        int total = routes(r + 1, c, passed) + routes(r, c + 1, passed)
                + routes(r - 1, c, passed) + routes(r, c - 1, passed);
        blocked[r][c] = 0;
        return total;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        n = in.nextInt();
        m = in.nextInt();
        blocked = new int[n + 1][n + 1];
        stop = new int[n + 1][n + 1];
        for (int i = 0; i < n * n; i++) blocked[i / n + 1][i % n + 1] = in.nextInt();
        int r = in.nextInt(), c = in.nextInt();
        stop[r][c] = 1;
        for (int i = 2; i <= m; i++) stop[in.nextInt()][in.nextInt()] = i;
        System.out.println(routes(r, c, 0));
    }
}
