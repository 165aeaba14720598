package io.tagus.fe.parser.statement;

/**
 * {@code 'name'@'host'}.
 *
 * @param host {@code %} if the statement names none
 */
public record Account(String name, String host) {
    @Override
    public String toString() {
        return "'" + name + "'@'" + host + "'";
    }
}
