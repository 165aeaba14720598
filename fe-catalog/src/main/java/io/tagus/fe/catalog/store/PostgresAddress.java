package io.tagus.fe.catalog.store;

import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Where a PostgreSQL database is, and how to log in.
 *
 * @param url as the JDBC driver takes it, with or without {@code jdbc:}
 * @param user empty to leave it to the URL, as with the password
 */
public record PostgresAddress(String url, String user, String password) {
    private static final int CONNECT_SECONDS = 5;
    private static final int ANSWER_SECONDS = 60;

    /** @param name by which PostgreSQL lists the connections */
    PGSimpleDataSource source(String name) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setTcpKeepAlive(true);
        // The driver would log a URL that it cannot read, and errors quote a name that a password has slipped into.
        if (!url.matches("(jdbc:)?postgresql://[^/@?=]+/[^/?=]*(\\?.*)?") || url.matches("(?i).*=[^&]*password=.*")) {
            throw malformed();
        }
        try {
            source.setUrl(url.startsWith("jdbc:") ? url : "jdbc:" + url);
        } catch (IllegalArgumentException quotesTheUrl) {
            throw malformed();
        }
        if (!url.contains("connectTimeout=")) {
            source.setConnectTimeout(CONNECT_SECONDS);
        }
        if (!url.contains("socketTimeout=")) {
            source.setSocketTimeout(ANSWER_SECONDS);
        }
        source.setApplicationName(name);
        // Otherwise an error quotes the rows being saved, which may hold a password's hash or a repository's keys.
        source.setLogServerErrorDetail(false);
        if (!user.isEmpty()) {
            source.setUser(user);
        }
        if (!password.isEmpty()) {
            source.setPassword(password);
        }
        return source;
    }

    private static TagusException malformed() {
        return ErrorCode.INVALID.error(
                "meta_url must have the form jdbc:postgresql://HOST:PORT/DATABASE. Give the login in meta_user and meta_password.");
    }

    @Override
    public String toString() {
        return "<PostgreSQL address>";
    }
}
