import java.io.*;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs a Java program once for each request, under a new class loader, so that its static fields
 * start afresh. check/warm/warm.h has the protocol.
 */
public final class SparWarm {
    /** Threads that have called System.exit. Each keeps its stack, so the JVM retires at this. */
    private static final int MOST_PARKED = 500;
    /** How often to look whether a thread that is still alive has called System.exit. */
    private static final long LOOK_EVERY_NANOSECONDS = 200_000;

    private static final Thread server = Thread.currentThread();
    private static final Set<Thread> parked = ConcurrentHashMap.newKeySet();
    private static final Map<String, byte[]> classes = new ConcurrentHashMap<>();
    private static final OutputStream output = new FileOutputStream(FileDescriptor.out);
    private static final InputStream input = new FileInputStream(FileDescriptor.in);
    private static volatile boolean exited;
    private static volatile int status;

    private static final ThreadGroup threads = new ThreadGroup("main") {
        @Override
        public void uncaughtException(Thread thread, Throwable cause) {
            status = 1;
        }
    };

    public static void main(String[] arguments) throws Exception {
        BufferedReader requests = Files.newBufferedReader(Paths.get(arguments[0], "requests"));
        OutputStream replies = new FileOutputStream(arguments[0] + "/replies");
        Properties properties = System.getProperties();
        Locale locale = Locale.getDefault();
        PrintStream errors = System.err;
        for (String request; (request = requests.readLine()) != null; ) {
            System.setProperties((Properties) properties.clone());
            Locale.setDefault(locale);
            TimeZone.setDefault(null);
            System.setErr(new PrintStream(unclosable(errors), true));
            String[] words = request.split("\t", -1);
            long started = System.nanoTime();
            boolean clean = run(new Loader(Paths.get(arguments[1])), arguments[2],
                                Arrays.copyOf(words, words.length - 1));
            boolean goesOn = clean && parked.size() < MOST_PARKED && FileDescriptor.in.valid()
                             && FileDescriptor.out.valid();
            long microseconds = (System.nanoTime() - started) / 1000;
            replies.write((((status & 0xFF) << 8) + " " + microseconds + " 0 " + (goesOn ? 1 : 0)
                           + "\n").getBytes(StandardCharsets.US_ASCII));
        }
    }

    /** Stands in for System.exit. It must not return or throw, or a finally block would run. */
    public static void exit(int given) {
        status = status == 0 ? given : status;
        parked.add(Thread.currentThread());
        exited = true;
        LockSupport.unpark(server);
        while (true) {
            LockSupport.park();
        }
    }

    /** Closing it ends this run's writing, but leaves the stream beneath it open for the next. */
    private static OutputStream unclosable(OutputStream stream) {
        return new FilterOutputStream(stream) {
            @Override
            public void write(byte[] bytes, int start, int length) throws IOException {
                out.write(bytes, start, length);
            }

            @Override
            public void close() {}
        };
    }

    /** Returns whether the program has left no thread running. */
    private static boolean run(ClassLoader loader, String mainClass, String[] arguments)
            throws Exception {
        System.setOut(new PrintStream(new BufferedOutputStream(unclosable(output)), true));
        System.setIn(new BufferedInputStream(input) {
            @Override
            public void close() {
                in = null;
                buf = null;
            }
        });
        parked.removeIf(thread -> !thread.isAlive());
        status = 0;
        exited = false;
        Method main = Class.forName(mainClass, false, loader).getMethod("main", String[].class);
        main.setAccessible(true);
        Thread first = new Thread(threads, () -> {
            try {
                main.invoke(null, (Object) arguments);
            } catch (ReflectiveOperationException cause) {
                status = 1;
            }
            parked.add(Thread.currentThread()); // as good as ended, which saves waiting for that
            LockSupport.unpark(server);
        }, "main");
        first.setContextClassLoader(loader);
        first.start();
        while (!exited && isBusy(false)) {
            LockSupport.parkNanos(LOOK_EVERY_NANOSECONDS);
        }
        boolean clean = !isBusy(true);
        status = clean ? status : 1; // those threads may have written what a real exit cuts off
        return clean;
    }

    private static boolean isBusy(boolean withDaemons) {
        Thread[] alive = new Thread[2 * threads.activeCount() + 2];
        for (int i = threads.enumerate(alive); i-- > 0; ) {
            if (!parked.contains(alive[i]) && (withDaemons || !alive[i].isDaemon())) {
                return true;
            }
        }
        return false;
    }

    private static final class Loader extends ClassLoader {
        private final Path folder;

        Loader(Path folder) {
            super(ClassLoader.getSystemClassLoader().getParent());
            this.folder = folder;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.equals("SparWarm")) {
                return SparWarm.class;
            }
            try {
                if (!classes.containsKey(name)) {
                    Path file = folder.resolve(name.replace('.', '/') + ".class");
                    classes.put(name, redirectExit(Files.readAllBytes(file)));
                }
            } catch (IOException cause) {
                throw new ClassNotFoundException(name, cause);
            }
            byte[] code = classes.get(name);
            return defineClass(name, code, 0, code.length);
        }
    }

    /** The constant pool of a class file, as in section 4.4 of the JVM specification. */
    private static final class Pool {
        static final int UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7, METHOD = 10, COUNT_AT = 8;
        /** By tag: the bytes that follow it. A text has its own length after these. */
        static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

        final ByteBuffer file;
        final int[] starts;
        int end = COUNT_AT + 2;

        Pool(byte[] code) {
            file = ByteBuffer.wrap(code);
            starts = new int[file.getChar(COUNT_AT)];
            for (int entry = 1; entry < starts.length; entry++) {
                int tag = code[end];
                starts[entry] = end;
                end += 1 + SIZES[tag] + (tag == UTF8 ? file.getChar(end + 1) : 0);
                entry += tag == LONG || tag == DOUBLE ? 1 : 0;
            }
        }

        /** The name of the class or member whose entry is referred to at `position`. */
        String nameAt(int position) {
            int text = starts[file.getChar(starts[file.getChar(position)] + 1)];
            return new String(file.array(), text + 3, file.getChar(text + 1), StandardCharsets.UTF_8);
        }
    }

    /** Adds this class to the pool, and points every reference to System.exit at it. */
    private static byte[] redirectExit(byte[] code) throws IOException {
        Pool pool = new Pool(code);
        int count = pool.starts.length;
        for (int start : pool.starts) {
            if (start > 0 && code[start] == Pool.METHOD && pool.nameAt(start + 3).equals("exit")
                && pool.nameAt(start + 1).equals("java/lang/System")) {
                pool.file.putChar(start + 1, (char) (count + 1));
            }
        }
        pool.file.putChar(Pool.COUNT_AT, (char) (count + 2));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream longer = new DataOutputStream(bytes);
        longer.write(code, 0, pool.end);
        longer.writeByte(Pool.UTF8);
        longer.writeUTF("SparWarm");
        longer.writeByte(Pool.CLASS);
        longer.writeShort(count);
        longer.write(code, pool.end, code.length - pool.end);
        return bytes.toByteArray();
    }
}
