package io.tagus.fe.parser.statement;

/** A password, kept out of anything that prints a statement. */
public record Secret(String text) {
    @Override
    public String toString() {
        return "***";
    }
}
