package io.tagus.fe.engine.session;

/** Writes that a session has staged and not yet committed. Either call ends it. */
public interface OpenTransaction {
    void commit();

    void rollback();
}
