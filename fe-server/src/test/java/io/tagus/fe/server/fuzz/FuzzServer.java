package io.tagus.fe.server.fuzz;

import io.tagus.fe.server.TestServer;
import java.nio.file.Path;

/** A server for a fuzzer's whole run. The table {@code d.t} has a column of each kind. */
final class FuzzServer {
    private FuzzServer() {}

    static TestServer start(Path folder) {
        TestServer server =
                TestServer.builder(folder).set("login_timeout_second", "1").start();
        server.execute(
                "CREATE DATABASE d",
                "CREATE TABLE d.t (k INT, s VARCHAR(20), n DECIMAL(9,2), w DATETIME, j JSON, a ARRAY<INT>) UNIQUE KEY(k) "
                        + "DISTRIBUTED BY HASH(k) BUCKETS 1 PROPERTIES ('changelog.enable' = 'true')",
                "INSERT INTO d.t VALUES (1, 'a', 1.5, '2031-05-01', '{\"a\": [1]}', [1, NULL]), (2, NULL, NULL, NULL, NULL, NULL)",
                "SET GLOBAL query_timeout = 2",
                "SET GLOBAL net_read_timeout = 1",
                "SET GLOBAL insert_timeout = 5");
        return server;
    }

    /** Where {@code .ci/fuzz} wants the data. */
    static Path folder() {
        return Path.of(System.getProperty("tagus.fuzz.folder"));
    }
}
