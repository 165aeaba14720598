package io.tagus.fe.catalog.change;

import io.tagus.common.ErrorCode;
import io.tagus.fe.catalog.CatalogState;
import io.tagus.fe.catalog.model.Node;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A backend's {@code host:port} as a statement writes it. The host is never looked up. */
record NodeAddress(String host, int port) {
    private static final Pattern FORM =
            Pattern.compile("(?:([A-Za-z0-9_][A-Za-z0-9_.-]{0,252})|\\[([0-9A-Fa-f:.]{2,45})]):(\\d{1,5})");
    private static final Pattern ID = Pattern.compile("\\d{1,18}");
    private static final int HIGHEST_PORT = 65_535;

    static NodeAddress parse(String text) {
        Matcher parts = FORM.matcher(text);
        int port = parts.matches() ? Integer.parseInt(parts.group(3)) : 0;
        if (port < 1 || port > HIGHEST_PORT) {
            throw ErrorCode.INVALID.error(
                    "Invalid host port '%s'. Write a backend as \"host:port\", with a port from 1 to %s.",
                    text, HIGHEST_PORT);
        }
        String host = parts.group(1) != null ? parts.group(1) : parts.group(2);
        return new NodeAddress(host.toLowerCase(Locale.ROOT), port);
    }

    /** The nodes that addresses or ids name, each once. */
    static List<Node> resolve(CatalogState state, List<String> backends) {
        return backends.stream().map(text -> resolve(state, text)).distinct().toList();
    }

    private static Node resolve(CatalogState state, String text) {
        Optional<Node> node = ID.matcher(text).matches()
                ? state.find(Node.class, Long.parseLong(text))
                : parse(text).find(state);
        return node.orElseThrow(
                () -> ErrorCode.INVALID.error("backend does not exists: '%s'. SHOW BACKENDS lists them.", text));
    }

    Optional<Node> find(CatalogState state) {
        return state.find(Node.class, Node.nameKey(host, port));
    }
}
