package io.tagus.be.node;

import io.tagus.be.api.node.BackendAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;

/** Passes TCP connections on to a loopback port. Frozen, it looks to both ends as a process does after SIGSTOP. */
final class Relay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private volatile CountDownLatch thawed = new CountDownLatch(0);

    Relay(int targetPort) throws IOException {
        start(() -> {
            while (true) {
                Socket caller = listener.accept();
                Socket target = new Socket(listener.getInetAddress(), targetPort);
                sockets.addAll(List.of(caller, target));
                start(() -> copy(caller, target));
                start(() -> copy(target, caller));
            }
        });
    }

    BackendAddress address() {
        return new BackendAddress("127.0.0.1", listener.getLocalPort());
    }

    int connections() {
        return sockets.size() / 2;
    }

    void freeze() {
        thawed = new CountDownLatch(1);
    }

    void thaw() {
        thawed.countDown();
    }

    /** Drops every connection without a word, as kill -9 does. */
    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
        thaw();
    }

    private Void copy(Socket from, Socket to) throws IOException, InterruptedException {
        try (to) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[1 << 16];
            while (true) {
                int length = from.getInputStream().read(buffer);
                thawed.await();
                if (length < 0) {
                    return null;
                }
                to.getOutputStream().write(buffer, 0, length);
            }
        }
    }

    /** The work ends with an exception when its socket closes. */
    private static void start(Callable<Void> work) {
        Thread thread = new Thread(new FutureTask<>(work), "relay");
        thread.setDaemon(true);
        thread.start();
    }
}
