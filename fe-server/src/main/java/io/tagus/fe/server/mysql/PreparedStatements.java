package io.tagus.fe.server.mysql;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The statements that one connection has prepared. Only their text is kept. */
final class PreparedStatements {

    private static final int READ_ONLY_CURSOR = 1;
    private static final int OTHER_CURSORS = 6;
    private static final int MOST_PARAMETERS = 0xFFFF;

    /** A statement and the values of its marks. */
    record Bound(long id, String sql, List<@Nullable Object> values, boolean wantsCursor) {}

    private static final class Prepared {
        final String sql;
        final int parameterCount;

        final Map<Integer, ByteBuf> longData = new HashMap<>();
        /** Sent with the first execution, and again only when they change. */
        int[] types = new int[0];
        /** Long data gets no answer, so its error waits for the execution. */
        @Nullable
        TagusException longDataError;

        Prepared(String sql, int parameterCount) {
            this.sql = sql;
            this.parameterCount = parameterCount;
        }
    }

    private final Map<Long, Prepared> statements = new HashMap<>();
    private final long mostStatements;
    private final long mostBytes;
    private long lastId;
    private long heldBytes;

    /** @param mostBytes for the texts and the long data together */
    PreparedStatements(long mostStatements, long mostBytes) {
        this.mostStatements = mostStatements;
        this.mostBytes = mostBytes;
    }

    long add(String sql, int parameterCount) {
        if (parameterCount > MOST_PARAMETERS) {
            throw ErrorCode.LIMIT_EXCEEDED.error("A prepared statement may have %s parameters", MOST_PARAMETERS);
        }
        if (statements.size() >= mostStatements || heldBytes + sql.length() > mostBytes) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "A connection may hold %s prepared statements, of %s bytes in all. Close some, or raise %s.",
                    mostStatements, mostBytes, MysqlServer.MAX_PREPARED.name());
        }
        lastId = lastId % Integer.MAX_VALUE + 1;
        close(lastId);
        statements.put(lastId, new Prepared(sql, parameterCount));
        heldBytes += sql.length();
        return lastId;
    }

    void addLongData(long id, int parameter, ByteBuf bytes) {
        Prepared statement = statements.get(id);
        if (statement == null || statement.longDataError != null) {
            return;
        }
        if (parameter >= statement.parameterCount) {
            statement.longDataError = PayloadReader.malformed("long data for a parameter that does not exist");
        } else if (heldBytes + bytes.readableBytes() > mostBytes) {
            statement.longDataError = ErrorCode.LIMIT_EXCEEDED.error(
                    "The parameters are longer than 'max_allowed_packet' (%s bytes)", mostBytes);
        } else {
            heldBytes += bytes.readableBytes();
            statement
                    .longData
                    .computeIfAbsent(parameter, unused -> Unpooled.buffer())
                    .writeBytes(bytes);
        }
    }

    /** Reads a COM_STMT_EXECUTE. */
    Bound bind(PayloadReader in) {
        long id = in.unsigned(4);
        Prepared statement = find(id);
        try {
            int flags = in.u8();
            if ((flags & OTHER_CURSORS) != 0) {
                throw ErrorCode.UNSUPPORTED.error(
                        "A cursor that scrolls or updates is not supported. Ask for a read-only one.");
            }
            in.bytes(4); // An iteration count, which is always 1.
            if (statement.parameterCount == 0 && statement.longDataError != null) {
                throw statement.longDataError;
            }
            return new Bound(
                    id,
                    statement.sql,
                    statement.parameterCount == 0 ? List.of() : values(statement, in),
                    (flags & READ_ONLY_CURSOR) != 0);
        } finally {
            dropLongData(statement);
        }
    }

    void reset(long id) {
        dropLongData(find(id));
    }

    void close(long id) {
        Prepared statement = statements.remove(id);
        if (statement != null) {
            dropLongData(statement);
            heldBytes -= statement.sql.length();
        }
    }

    void clear() {
        statements.clear();
        heldBytes = 0;
    }

    private static List<@Nullable Object> values(Prepared statement, PayloadReader in) {
        int count = statement.parameterCount;
        ByteBuf nulls = in.bytes((count + 7) / 8);
        if (in.u8() != 0) {
            int[] types = new int[count];
            for (int i = 0; i < count; i++) {
                types[i] = in.u16();
            }
            statement.types = types;
        }
        if (statement.longDataError != null) {
            throw statement.longDataError;
        }
        List<@Nullable Object> values = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            ByteBuf longData = statement.longData.get(i);
            if (longData != null) {
                values.add(PayloadReader.utf8(longData));
            } else if ((nulls.getByte(i / 8) & (1 << (i % 8))) != 0) {
                values.add(null);
            } else if (i < statement.types.length) {
                values.add(Parameters.read(in, statement.types[i]));
            } else {
                throw PayloadReader.malformed("the types of the parameters were never sent");
            }
        }
        return values;
    }

    private Prepared find(long id) {
        Prepared statement = statements.get(id);
        if (statement == null) {
            throw ErrorCode.UNKNOWN_STATEMENT.error("Unknown prepared statement handler (%s). Prepare it again.", id);
        }
        return statement;
    }

    private void dropLongData(Prepared statement) {
        for (ByteBuf bytes : statement.longData.values()) {
            heldBytes -= bytes.readableBytes();
        }
        statement.longData.clear();
        statement.longDataError = null;
    }
}
