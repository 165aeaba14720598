package io.tagus.fe.server.mysql;

import static io.tagus.fe.server.mysql.RawClient.describe;
import static io.tagus.fe.server.mysql.RawClient.status;
import static io.tagus.fe.server.mysql.RawClient.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.tagus.fe.engine.session.SystemVariables;
import io.tagus.fe.server.TestServer;
import io.tagus.fe.server.mysql.Replies.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands packet by packet, the bad ones included. */
class CommandsTest {
    private static final int INIT_DB = 0x02;
    private static final int FIELD_LIST = 0x04;
    private static final int STATISTICS = 0x09;
    private static final int PREPARE = 0x16;
    private static final int EXECUTE = 0x17;
    private static final int LONG_DATA = 0x18;
    private static final int CLOSE = 0x19;
    private static final int RESET_STATEMENT = 0x1A;
    private static final int SET_OPTION = 0x1B;
    private static final int FETCH = 0x1C;
    private static final int RESET_CONNECTION = 0x1F;

    private static TestServer server;
    private RawClient client;

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = TestServer.builder(folder).start();
        server.execute(
                "CREATE DATABASE d",
                "USE d",
                "CREATE TABLE t (id INT, item VARCHAR(20)) DUPLICATE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 1 "
                        + "PROPERTIES ('replication_num' = '1')");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void connect() throws IOException {
        client = RawClient.root(server.port());
    }

    @AfterEach
    void disconnect() throws IOException {
        client.close();
    }

    @Test
    void marksAllButTheLastResultOfSeveral() throws IOException {
        assertThat(status(client.query("SET @a = 1; SET @b = ';'; -- no third\n")) & Status.MORE_RESULTS)
                .isNotZero();
        assertThat(status(client.read()) & Status.MORE_RESULTS).isZero();
        assertThat(describe(client.query("/* nothing */"))).isEqualTo("OK");
    }

    @Test
    void stopsAtTheFirstStatementThatFails() throws IOException {
        assertThat(describe(client.query("SET @a = 'one'; SELEC; SET @a = 'three'")))
                .isEqualTo("OK");
        assertThat(describe(client.read())).startsWith("1064 #42000");
        assertThat(onlyRow("SELECT @a")).endsWith("one");
    }

    @Test
    void takesOneStatementAtATimeWhenAskedTo() throws IOException {
        assertThat(describe(client.command(SET_OPTION, Unpooled.buffer().writeShortLE(1))))
                .isEqualTo("EOF");
        assertThat(describe(client.query("SET @a = 1; SET @a = 2"))).startsWith("1064");
        assertThat(describe(client.query("SET @a = 1;"))).isEqualTo("OK");
    }

    @Test
    void reportsAutocommitAndTheOpenTransaction() throws IOException {
        assertThat(status(client.query("BEGIN"))).isEqualTo(Status.AUTOCOMMIT | Status.IN_TRANSACTION);
        assertThat(status(client.query("ROLLBACK"))).isEqualTo(Status.AUTOCOMMIT);
        assertThat(status(client.query("SET autocommit = 0"))).isZero();
        assertThat(status(client.query("INSERT INTO d.t VALUES (1, 'undone')"))).isEqualTo(Status.IN_TRANSACTION);
        client.query("SET @kept = 'no'");

        assertThat(status(client.command(RESET_CONNECTION, text("")))).isEqualTo(Status.AUTOCOMMIT);
        client.query("COMMIT");
        assertThat(onlyRow("SELECT IFNULL(@kept, 'forgotten')")).endsWith("forgotten");
        assertThat(server.rows("SELECT * FROM t WHERE item = 'undone'")).isEmpty();
    }

    @Test
    void listsTheFieldsOfATable() throws IOException {
        assertThat(describe(client.command(FIELD_LIST, text("t\0")))).startsWith("1046");
        assertThat(describe(client.command(INIT_DB, text("d")))).isEqualTo("OK");
        client.start(FIELD_LIST, text("t\0"));
        assertThat(client.readUntilEof()).hasSize(2);
        client.start(FIELD_LIST, text("t\0it%"));
        assertThat(client.readUntilEof())
                .map(RawClient::describe)
                .singleElement()
                .asString()
                .contains("item");
        assertThat(describe(client.command(FIELD_LIST, text("t` JOIN `t\0")))).startsWith("1146");
    }

    @Test
    void answersStatisticsWithBareText() throws IOException {
        assertThat(describe(client.command(STATISTICS, text("")))).matches("Uptime: \\d+  Threads: \\d+.*");
    }

    @Test
    void survivesCommandsThatMakeNoSense() throws IOException {
        assertThat(describe(client.command(0x63, text("")))).startsWith("1047");
        assertThat(describe(client.command(EXECUTE, text("ab")))).contains("Malformed packet");
        assertThat(describe(client.command(EXECUTE, execution(99)))).startsWith("1243");
        assertThat(describe(client.command(FETCH, execution(99)))).contains("no open cursor");
        assertThat(describe(client.command(
                        RawClient.QUERY, text("SELECT '").writeByte(0xE9).writeByte('\''))))
                .contains("not valid UTF-8");
        assertThat(describe(client.query("SELECT ?"))).matches("(?s)1\\d{3} .*").doesNotContain("Internal");
        assertThat(client.ping()).isEqualTo("OK");
    }

    @Test
    void closesWhenACommandIsNumberedAsAContinuation() throws IOException {
        client.send(text("\3DROP DATABASE d"));
        assertThat(describe(client.read())).contains("out of order");
        assertThat(client.isClosedByServer()).isTrue();
    }

    @Test
    void refusesAPacketOverTheLimit() throws IOException {
        ByteBuf answer =
                client.command(RawClient.QUERY, Unpooled.wrappedBuffer(new byte[SystemVariables.MAX_PACKET_BYTES]));
        assertThat(describe(answer)).startsWith("1153").contains("max_allowed_packet");
    }

    @Test
    void remembersParameterTypesBetweenExecutions() throws IOException {
        int id = prepare("SET @a = ?");
        assertThat(describe(client.command(EXECUTE, execution(id).writeZero(2).writeLongLE(1))))
                .contains("never sent");

        int unsignedBigint = 0x8000 | WireType.LONGLONG;
        client.command(
                EXECUTE,
                execution(id)
                        .writeByte(0)
                        .writeByte(1)
                        .writeShortLE(unsignedBigint)
                        .writeLongLE(7));
        assertThat(onlyRow("SELECT @a")).endsWith("7");
        client.command(EXECUTE, execution(id).writeZero(2).writeLongLE(-1));
        assertThat(onlyRow("SELECT @a")).endsWith("18446744073709551615");
    }

    @Test
    void joinsLongDataAndForgetsItOnReset() throws IOException {
        int id = prepare("SET @a = ?");
        ByteBuf asBlob = execution(id).writeByte(0).writeByte(1).writeShortLE(WireType.BLOB);
        client.start(LONG_DATA, longData(id, 0).writeBytes(text("stale")));
        assertThat(describe(client.command(RESET_STATEMENT, Unpooled.buffer().writeIntLE(id))))
                .isEqualTo("OK");
        // The two bytes of é arrive apart.
        client.start(LONG_DATA, longData(id, 0).writeBytes(text("caf")).writeByte(0xC3));
        client.start(LONG_DATA, longData(id, 0).writeByte(0xA9));
        client.command(EXECUTE, asBlob.copy());
        assertThat(onlyRow("SELECT @a")).isEqualTo("\5café");

        client.start(LONG_DATA, longData(id, 5));
        assertThat(describe(client.command(EXECUTE, asBlob.copy()))).contains("does not exist");
        client.start(CLOSE, Unpooled.buffer().writeIntLE(id));
        assertThat(describe(client.command(EXECUTE, asBlob))).startsWith("1243");
    }

    @Test
    void limitsTheStatementsThatAConnectionHolds() throws IOException {
        for (int i = 0; i < MysqlServer.MAX_PREPARED.defaultValue(); i++) {
            assertThat(describe(client.command(PREPARE, text("COMMIT")))).isEqualTo("OK");
        }
        assertThat(describe(client.command(PREPARE, text("COMMIT")))).contains("Close some");
        client.start(CLOSE, Unpooled.buffer().writeIntLE(1));
        assertThat(describe(client.command(PREPARE, text("COMMIT")))).isEqualTo("OK");
    }

    @Test
    void closesAConnectionThatIdlesPastWaitTimeout() throws IOException {
        client.query("SET wait_timeout = 1");
        assertThat(client.isClosedByServer()).isTrue();
    }

    private String onlyRow(String sql) throws IOException {
        assertThat(describe(client.query(sql))).isEqualTo("\1");
        client.readUntilEof();
        List<ByteBuf> rows = client.readUntilEof();
        assertThat(rows).hasSize(1);
        return describe(rows.get(0));
    }

    private int prepare(String sql) throws IOException {
        ByteBuf answer = client.command(PREPARE, text(sql));
        assertThat(client.readUntilEof()).hasSize(1);
        return answer.getIntLE(1);
    }

    private static ByteBuf execution(int id) {
        return Unpooled.buffer().writeIntLE(id).writeByte(0).writeIntLE(1);
    }

    private static ByteBuf longData(int id, int parameter) {
        return Unpooled.buffer().writeIntLE(id).writeShortLE(parameter);
    }
}
