package io.tagus.regression.crash;

import java.sql.SQLException;

/** Sends one statement after another until the server dies, and remembers what it was told. */
interface Client {
    /** Sends one statement. If it throws, the statement may or may not have committed. */
    void step(Sql sql) throws SQLException;

    /** After a restart, checks what {@code reader} sees, and settles the statement that was in doubt. */
    void verify(Sql reader) throws SQLException;
}
