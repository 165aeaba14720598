package io.tagus.fe.server.dialect;

import io.tagus.fe.server.SqlCalls;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** Debian's MariaDB server, on loopback and in an empty folder. It compares text by bytes and keeps UTC, as Tagus does. */
record MariaDb(Process process, Connection connection) implements SqlCalls, AutoCloseable {
    static MariaDb start(Path folder) throws IOException, SQLException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Process process = new ProcessBuilder(
                        "/usr/sbin/mariadbd",
                        "--no-defaults",
                        "--user=" + System.getProperty("user.name"),
                        "--datadir=" + folder,
                        "--secure-file-priv=" + folder,
                        "--socket=" + folder.resolve("socket"),
                        "--bind-address=127.0.0.1",
                        "--port=" + port,
                        "--skip-grant-tables",
                        "--skip-innodb",
                        "--default-storage-engine=MyISAM",
                        "--default-time-zone=+00:00",
                        "--character-set-server=utf8mb4",
                        "--collation-server=utf8mb4_nopad_bin")
                .redirectErrorStream(true)
                .start();
        try {
            awaitListening(process);
            MariaDb server = new MariaDb(
                    process,
                    DriverManager.getConnection("jdbc:mysql://127.0.0.1:" + port + "/?sslMode=DISABLED", "root", ""));
            server.execute("SET NAMES utf8mb4 COLLATE utf8mb4_nopad_bin", "SET div_precision_increment = 30");
            return server;
        } catch (IOException | SQLException | RuntimeException e) {
            process.destroyForcibly();
            throw e;
        }
    }

    /** Its own word shows that the port is not another program's. */
    private static void awaitListening(Process process) throws IOException {
        BufferedReader output = process.inputReader(StandardCharsets.UTF_8);
        StringBuilder log = new StringBuilder();
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.contains("ready for connections")) {
                return;
            }
            log.append(line).append('\n');
        }
        throw new IOException("MariaDB did not start:\n" + log);
    }

    @Override
    public void close() throws SQLException {
        try {
            connection.close();
        } finally {
            process.destroyForcibly().onExit().join();
        }
    }
}
