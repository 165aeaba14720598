package io.tagus.be.api.file;

/** Changes that compaction folded: rows with a sign, a TSO and an LSN, committed from one TSO to another, inclusive. */
public record ChangeFile(DataFile file, long firstTso, long lastTso, int lastFieldId) {}
