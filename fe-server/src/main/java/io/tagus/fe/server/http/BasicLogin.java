package io.tagus.fe.server.http;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.NetUtil;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.model.Password;
import io.tagus.fe.catalog.model.User;
import io.tagus.fe.engine.Engine;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;

/** HTTP's Basic authentication, against the same accounts as a MySQL login. */
record BasicLogin(Engine engine) {
    /** If it is empty, the call has been refused. */
    Optional<User> require(HttpCall call) {
        String message =
                "Access denied. Send a user and its password; with curl, use --location-trusted -u USER:PASSWORD.";
        try {
            Optional<User> user = authenticate(call);
            if (user.isPresent()) {
                return user;
            }
        } catch (TagusException e) {
            if (e.code() != ErrorCode.LOGIN_REFUSED) {
                throw e;
            }
            message = e.getMessage();
        }
        call.refuse(
                HttpResponseStatus.UNAUTHORIZED,
                message,
                Map.of("WWW-Authenticate", "Basic realm=\"Tagus\", charset=\"UTF-8\""));
        return Optional.empty();
    }

    private Optional<User> authenticate(HttpCall call) {
        String[] header =
                call.request().headers().get(HttpHeaderNames.AUTHORIZATION, "").split(" +", 2);
        if (header.length < 2 || !header[0].equalsIgnoreCase("Basic")) {
            return Optional.empty();
        }
        String[] login;
        try {
            login = new String(Base64.getDecoder().decode(header[1]), StandardCharsets.UTF_8).split(":", 2);
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
        String given = login.length < 2 ? "" : login[1];
        byte[] hash = Password.of(given).doubleSha256().getBytes(StandardCharsets.US_ASCII);
        Optional<User> proven = engine.account(login[0], call.host()).filter(user -> {
            Password password = user.password();
            return password == null
                    ? given.isEmpty()
                    : MessageDigest.isEqual(hash, password.doubleSha256().getBytes(StandardCharsets.US_ASCII));
        });
        if (proven.isPresent() && given.isEmpty() && mayBeAnotherSite(call)) {
            throw ErrorCode.LOGIN_REFUSED.error(
                    "Access denied: an account with no password must reach this port as localhost or by its IP address.");
        }
        return engine.admit(login[0], call.host(), "HTTP", proven.isPresent()) ? proven : Optional.empty();
    }

    /** A site can point its own name at this machine, and its scripts then reach this port. A browser's PUT always has an Origin. */
    private static boolean mayBeAnotherSite(HttpCall call) {
        HttpRequest request = call.request();
        String host = request.headers().get(HttpHeaderNames.HOST, "localhost").replaceFirst(":\\d+$", "");
        boolean named = !host.equalsIgnoreCase("localhost")
                && !NetUtil.isValidIpV4Address(host)
                && !NetUtil.isValidIpV6Address(host);
        return named
                && (request.method().equals(HttpMethod.GET) || request.headers().contains(HttpHeaderNames.ORIGIN));
    }
}
