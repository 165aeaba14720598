package io.tagus.fe.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagus.fe.server.TestServer;
import io.tagus.fe.server.wiring.Frontend;
import io.tagus.fe.server.wiring.NodeCounts;
import io.tagus.fe.server.wiring.ServerOptions;
import io.tagus.fe.server.wiring.Surroundings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamLoadTest {
    private static final String PATH = "/api/d/t/_stream_load";
    private static final String ROW = "1,a,\\N\n";
    private static TestServer server;

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = TestServer.builder(folder).backends("default=1,other=1").start();
        server.execute(
                "CREATE DATABASE d",
                "USE d",
                "CREATE TABLE t (id INT NOT NULL, note VARCHAR(5), seen DATETIME) UNIQUE KEY(id) PARTITION BY RANGE(id)"
                        + " (PARTITION low VALUES LESS THAN ('10'), PARTITION high VALUES LESS THAN ('100')) DISTRIBUTED BY HASH(id) BUCKETS 2");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void empty() {
        server.execute("TRUNCATE TABLE t");
    }

    private static Socket open(String path, String login, String... headers) throws IOException {
        Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), server.frontend().httpPort());
        socket.setSoTimeout(60_000);
        String basic = Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
        socket.getOutputStream()
                .write(("PUT " + path + " HTTP/1.1\r\nAuthorization: Basic " + basic + "\r\ncolumn_separator: ,\r\n"
                                + String.join("\r\n", headers) + "\r\n\r\n")
                        .getBytes(UTF_8));
        return socket;
    }

    private static String send(String login, byte[] body, String... headers) throws IOException {
        String[] all = Stream.concat(Stream.of(headers), Stream.of("Content-Length: " + body.length))
                .toArray(String[]::new);
        try (Socket socket = open(PATH, login, all)) {
            socket.getOutputStream().write(body);
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private static JsonNode load(byte[] body, String... headers) throws IOException {
        String reply = send("root:", body, headers);
        return new ObjectMapper().readTree(reply.substring(reply.indexOf('{')));
    }

    private static JsonNode load(String body, String... headers) throws IOException {
        return load(body.getBytes(UTF_8), headers);
    }

    /** The status, and the total, loaded, filtered and unselected rows; with the message if there are no counts. */
    private static String outcome(JsonNode reply) {
        String counts = String.join(
                " ",
                Stream.of("Total", "Loaded", "Filtered", "Unselected")
                        .map(kind -> reply.get("Number" + kind + "Rows").asText())
                        .toList());
        return reply.get("Status").asText() + " "
                + (counts.equals("0 0 0 0") ? reply.get("Message").asText() : counts);
    }

    private static List<String> rows() {
        return server.rows("SELECT id, note, CAST(seen AS STRING) FROM t ORDER BY id");
    }

    @Test
    void aLoadCanUpdateSomeColumnsAndDeleteKeys() throws IOException {
        load("1,a,2031-01-01\n2,b,2031-01-02\n3,c,2031-01-03\n");
        assertThat(outcome(load("1,x\n4,y\n", "columns: id, note", "partial_columns: true")))
                .isEqualTo("Success 2 2 0 0");
        assertThat(load("5,z\n", "columns: id, note", "partial_columns: true", "strict_mode: true")
                        .get("Message")
                        .asText())
                .contains("Key (5)");
        assertThat(outcome(load("2\n", "columns: id", "merge_type: DELETE"))).isEqualTo("Success 1 1 0 0");
        assertThat(outcome(load(
                        "3,,,1\n10,j,,0\n",
                        "columns: id, note, seen, gone",
                        "merge_type: MERGE",
                        "delete: gone = 1 AND id < 9")))
                .isEqualTo("Success 2 2 0 0");
        assertThat(rows()).containsExactly("1|x|2031-01-01 00:00:00", "4|y|NULL", "10|j|NULL");
        assertThat(outcome(load("4,,,1\n", "hidden_columns: __DORIS_DELETE_SIGN__")))
                .isEqualTo("Success 1 1 0 0");
        assertThat(rows()).hasSize(2);
        assertThat(outcome(load(ROW, "merge_type: MERGE"))).contains("go together");
        assertThat(outcome(load(ROW, "function_column.sequence_col: seen"))).contains("has no sequence column");
    }

    @Test
    void aLabelLoadsOnceAndAFailureLeavesItFree() throws IOException {
        assertThat(outcome(load(ROW + "x,b,\n", "label: once"))).isEqualTo("Fail 2 0 1 0");
        assertThat(rows()).isEmpty();
        JsonNode first = load(ROW, "label: once");
        assertThat(outcome(first)).isEqualTo("Success 1 1 0 0");
        JsonNode again = load("2,b,\n", "label: once");
        assertThat(outcome(again))
                .isEqualTo("Label Already Exists Label [once] has already been used, relate to txn ["
                        + first.get("TxnId") + "]");
        assertThat(again.get("ExistingJobStatus").asText()).isEqualTo("FINISHED");
        assertThat(rows()).containsExactly("1|a|NULL");
    }

    @Test
    void badRowsAreLeftOutUpToTheRatioAndEachIsExplained() throws IOException {
        String file = ROW + "2,too long,\n3\n\\N,d,\n50,e,\n6,f,never\n7,g,\n8,h,\n9,i,\n1,new,\n";
        assertThat(outcome(load(file, "partitions: low", "max_filter_ratio: 0.49")))
                .isEqualTo("Fail 10 0 5 0");
        assertThat(rows()).isEmpty();
        JsonNode reply = load(file, "partitions: low", "max_filter_ratio: 0.5");
        assertThat(outcome(reply)).isEqualTo("Success 10 5 5 0");
        assertThat(reply.get("RejectedRows"))
                .map(JsonNode::asText)
                .satisfiesExactly(
                        reason -> assertThat(reason).contains("line 2", "'note'"),
                        reason -> assertThat(reason).contains("line 3", "1 field"),
                        reason -> assertThat(reason).contains("line 4", "'id'", "NULL"),
                        reason -> assertThat(reason).contains("line 5", "no partition"),
                        reason -> assertThat(reason).contains("line 6", "'seen'", "never"));
        assertThat(rows()).containsExactly("1|new|NULL", "7|g|NULL", "8|h|NULL", "9|i|NULL");
    }

    @Test
    void whereSeesMappedAndTypedColumnsAndHidesNoBadValue() throws IOException {
        assertThat(outcome(load(
                        "9,a,x,y\n10,b,x,y\n11,c,x,n\nten,d,x,y\n",
                        "columns: id, word, spare, keep, note = concat(word, ',é'), seen = NULL",
                        "where: id > '9' AND keep = 'y' AND note <> ''",
                        "max_filter_ratio: 0.5")))
                .isEqualTo("Success 4 1 1 2");
        assertThat(rows()).containsExactly("10|b,é|NULL");
        assertThat(outcome(load(ROW, "where: 1 = 0"))).isEqualTo("Success 1 0 0 1");
    }

    @Test
    void whereReadsEveryFormThatAColumnTakes() throws IOException {
        String file =
                "1e1,a,2024-01-05\n2e1,b,2024-01-05\n21,c, 2024-01-04 \n\u200322\t,d,\t2024-01-05 \n\u20033\t,e,20240105\n.5,f,2024/1/5\n";
        assertThat(outcome(load(file, "where: id > 10 AND seen >= '2024-01-05'", "max_filter_ratio: 1")))
                .startsWith("Success 6 2 ");
        assertThat(server.rows("SELECT id FROM t ORDER BY id")).containsExactly("20", "22");
    }

    @Test
    void aDeleteSignWorksBesideRejectedRows() throws IOException {
        load(ROW + "2,b,\n");
        assertThat(outcome(load(
                        "1,too long,1\n2,b,maybe\n",
                        "columns: id, note, __DORIS_DELETE_SIGN__",
                        "max_filter_ratio: 1")))
                .isEqualTo("Success 2 1 1 0");
        assertThat(rows()).containsExactly("2|b|NULL");
    }

    @Test
    void aFileAsPeopleSaveItLoadsByItsHeader() throws IOException {
        String file = "\uFEFFSeen,\"ID\",Note\r\n2024-05-01T23:00:00Z,1,\"a\nb\"\r\n\r\n2024-05-01 10:00:00-01:00,2,c";
        assertThat(outcome(load(file, "format: csv_with_names", "enclose: \"", "timezone: +02:00")))
                .isEqualTo("Success 2 2 0 0");
        assertThat(rows()).containsExactly("1|a\nb|2024-05-02 01:00:00", "2|c|2024-05-01 13:00:00");
        assertThat(outcome(load("note,key,seen\n1,2,\n", "format: csv_with_names")))
                .contains("Fail", "'note' as field 1", "columns");
    }

    @Test
    void jsonLoadsByKeysInAnyCaseAndExplainsBadRecords() throws IOException {
        String file = """
         \uFEFF{"ID": 1, "note": "\\\\N", "seen": "2024-05-01T23:00:00Z", "more": 1}
         {"id": "x"}
         {"other": 1}

         {"id": 2,
          "note": 1.50, "seen": null}
         {"id": 3, "note": ["\\n"]}
         {"id": 4, "note": "a\\n\\"b"}""";
        JsonNode reply = load(file, "format: json", "max_filter_ratio: 0.5", "timezone: +01:00");
        assertThat(outcome(reply)).isEqualTo("Success 6 3 3 0");
        assertThat(reply.get("RejectedRows").toString())
                .contains("JSON record 2 into", "JSON record 3 has none", "JSON record 5 into");
        assertThat(rows()).containsExactly("1|\\N|2024-05-02 00:00:00", "2|1.50|NULL", "4|a\n\"b|NULL");
    }

    @Test
    void jsonWithHalfACharacterIsRejected() throws IOException {
        String file = "{\"id\": 1, \"note\": \"\\ud83d\"}\n{\"id\": 2, \"note\": \"\\ud83d\\ude00\"}";

        assertThat(load(file, "format: json", "max_filter_ratio: 0.5").toString())
                .contains("JSON record 1 has half");
        assertThat(rows()).containsExactly("2|" + Character.toString(0x1F600) + "|NULL");
    }

    @Test
    void jsonArraysAndPathsKeepTheLastRecordOfAKey() throws IOException {
        String file = "[{\"k\": {\"a/b\": 1}, \"v\": [\"old\"]}, {\"k\": {\"a/b\": 1}, \"v\": [\"new\"]}]";
        String[] headers = {
            "format: json", "strip_outer_array: true", "columns: id, note", "jsonpaths: [\"$.k.a/b\", \"$.v[0]\"]"
        };
        assertThat(outcome(load(file, "format: json"))).contains("Fail", "strip_outer_array to true");
        assertThat(outcome(load(file.substring(0, file.length() - 1), headers)))
                .contains("Fail", "not valid JSON at line 1");
        assertThat(outcome(load(file, "format: json", "jsonpaths: [\"$.v[*]\"]")))
                .contains("Fail", "$.v[*]");
        assertThat(outcome(load(file, "format: json", "jsonpaths: [\"$.v\"]"))).contains("Fail", "1 paths");
        assertThat(outcome(load("{\"id\": \"" + "x".repeat(17 << 20) + "\"}", "format: json")))
                .contains("Fail", "16 MB");
        assertThat(rows()).isEmpty();
        assertThat(outcome(load(file, headers))).isEqualTo("Success 2 2 0 0");
        assertThat(rows()).containsExactly("1|new|NULL");
    }

    @Test
    void gzipLoadsOnlyWhole() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(ROW.getBytes(UTF_8));
        }
        byte[] bytes = packed.toByteArray();
        assertThat(outcome(load(bytes))).contains("Fail", "compress_type");
        assertThat(outcome(load(Arrays.copyOf(bytes, bytes.length - 4), "compress_type: gz")))
                .contains("Fail", "cut short");
        assertThat(rows()).isEmpty();
        assertThat(outcome(load(bytes, "compress_type: gz", "Content-Encoding: gzip")))
                .isEqualTo("Success 1 1 0 0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            format: orc             | orc
            two_phase_commit: yes   | two_phase_commit
            merge_type: UPSERT      | merge_type
            strict_mode: maybe      | strict_mode
            partial_columns: true   | header columns
            json_root: $.a          | json_root
            jsonpaths: ["$.a"]      | format csv
            encoding: klingon       | klingon
            colums: a               | colums
            Content-Encoding: gzip  | content-encoding
            max_filter_ratio: 2     | from 0 to 1
            columns: id, nite, seen | nite
            where: id >             | header where
            where: id IN (SELECT 1) | subquery
            timezone: Mars          | Mars
            """)
    void whatCannotBeHonouredIsRefusedByName(String header, String fragment) throws IOException {
        assertThat(outcome(load(ROW, header))).startsWith("Fail").contains(fragment);
        assertThat(rows()).isEmpty();
    }

    @Test
    void loginsRightsAndGroupsAreChecked() throws IOException {
        byte[] row = ROW.getBytes(UTF_8);
        server.execute("CREATE USER ann IDENTIFIED BY 'a:b'");
        for (String login : List.of("ann:", "ann:x", "nobody:", "root:x")) {
            assertThat(send(login, row)).startsWith("HTTP/1.1 401");
        }
        assertThat(send("ann:a:b", row)).contains("Fail", "denied");
        server.execute("GRANT LOAD_PRIV ON d.t TO ann", "SET PROPERTY FOR 'ann' 'resource_tags.location' = 'nowhere'");
        assertThat(send("ann:a:b", row)).contains("Fail", "nowhere");
        assertThat(rows()).isEmpty();
        server.execute("SET PROPERTY FOR 'ann' 'resource_tags.location' = 'other'");
        assertThat(send("ann:a:b", row)).contains("Success");
    }

    @Test
    void aClientThatWaitsIsRedirectedAndAnAbandonedLoadLeavesNothing() throws IOException {
        String[] headers = {"Expect: 100-continue", "Transfer-Encoding: chunked", "label: left"};
        try (Socket socket = open(PATH, "root:", headers)) {
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 307")
                    .contains(PATH + "?redirected=true");
        }
        try (Socket socket = open(PATH + "?redirected=true", "root:", headers)) {
            assertThat(new String(socket.getInputStream().readNBytes(25), UTF_8))
                    .startsWith("HTTP/1.1 100");
            socket.getOutputStream().write("5\r\n2,b,\n\r\n".getBytes(UTF_8));
            assertThat(load(ROW, "label: left").get("ExistingJobStatus").asText())
                    .isEqualTo("RUNNING");
        }
        await().until(() -> outcome(load(ROW, "label: left")).startsWith("Success"));
        assertThat(rows()).containsExactly("1|a|NULL");
    }

    @Test
    void aBusyPortIsNamedWithItsFlag(@TempDir Path folder) {
        int busy = server.frontend().httpPort();
        ServerOptions options = new ServerOptions(
                folder,
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                NodeCounts.parse(""),
                NodeCounts.parse(""),
                Map.of());
        assertThatThrownBy(() -> Frontend.start(options.withHttpPort(busy), Surroundings.real()))
                .hasMessageContainingAll("HTTP port " + busy, "--http-port");
    }

    @Test
    void anUpdateModeIsCheckedBesidePartialColumns() throws IOException {
        JsonNode reply = load(
                "1,x\n",
                "columns: id, note",
                "partial_columns: true",
                "unique_key_update_mode: UPDATE_FLEXIBLE_COLUMNS");
        assertThat(outcome(reply)).startsWith("Fail").contains("unique_key_update_mode");
        assertThat(rows()).isEmpty();
    }
}
