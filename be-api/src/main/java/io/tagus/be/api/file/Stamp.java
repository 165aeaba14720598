package io.tagus.be.api.file;

/**
 * When a file's change happened. A fresh file does not hold this; the catalog supplies it.
 *
 * @param tso the commit's TSO
 * @param step the statement's place in its transaction, from 0
 */
public record Stamp(long tso, int step) {
    /** A row's LSN is its step shifted left by this, plus its position in the segment it was first written to. */
    public static final int STEP_SHIFT = 40;
}
