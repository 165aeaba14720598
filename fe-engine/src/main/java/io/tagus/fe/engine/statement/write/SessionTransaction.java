package io.tagus.fe.engine.statement.write;

import io.tagus.fe.engine.session.OpenTransaction;
import io.tagus.fe.engine.write.Transaction;

/** A transaction that lasts from one statement of a client to the next. */
record SessionTransaction(Transaction transaction) implements OpenTransaction {
    @Override
    public void commit() {
        transaction.commit();
    }

    @Override
    public void rollback() {
        transaction.close();
    }
}
