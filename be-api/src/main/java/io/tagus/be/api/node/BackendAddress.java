package io.tagus.be.api.node;

/** Where a backend listens. */
public record BackendAddress(String host, int port) {
    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
