package io.tagus.fe.server.http;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.engine.Engine;
import io.tagus.fe.engine.session.Session;
import io.tagus.fe.server.console.Console;
import io.tagus.fe.server.watch.Metrics;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** {@code GET /}, {@code /metrics} and {@code /api/health}. */
public final class StatusPages {
    private static final Map<String, String> UNCACHED =
            Map.of("Cache-Control", "no-store", "X-Content-Type-Options", "nosniff");

    private final Engine engine;
    private final BasicLogin login;
    private final Metrics metrics;
    private final Console console;
    private final Map<String, Consumer<HttpCall>> routes =
            Map.of("/", this::console, "/metrics", this::metrics, "/api/health", this::health);

    public StatusPages(Engine engine, Metrics metrics) {
        this.engine = engine;
        this.login = new BasicLogin(engine);
        this.metrics = metrics;
        this.console = new Console(engine);
    }

    /** Returns false if the path is none of these. */
    boolean serve(HttpCall call) {
        Consumer<HttpCall> route =
                routes.get(new QueryStringDecoder(call.request().uri()).rawPath());
        if (route == null) {
            return false;
        }
        if (call.request().method().equals(HttpMethod.GET)) {
            route.accept(call);
        } else {
            call.refuse(HttpResponseStatus.METHOD_NOT_ALLOWED, "This page takes GET.", Map.of("Allow", "GET"));
        }
        return true;
    }

    private void console(HttpCall call) {
        login.require(call).ifPresent(user -> {
            Map<String, String> headers = new HashMap<>(UNCACHED);
            headers.put("Content-Security-Policy", console.securityPolicy());
            try (Session session = engine.connect(engine.newConnectionId(), user, call)) {
                call.reply(HttpResponseStatus.OK, "text/html", console.html(session), headers);
            }
        });
    }

    private void metrics(HttpCall call) {
        try {
            login.require(call)
                    .ifPresent(user -> call.reply(
                            HttpResponseStatus.OK, "text/plain; version=0.0.4", metrics.scrape(user), UNCACHED));
        } catch (TagusException e) {
            if (e.code() != ErrorCode.ACCESS_DENIED) {
                throw e;
            }
            call.refuse(HttpResponseStatus.FORBIDDEN, e.getMessage());
        }
    }

    /** It needs no login, so it does not say why it fails. */
    private void health(HttpCall call) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        try {
            Metrics.Health health = metrics.health();
            json.put("msg", "success")
                    .put("code", 0)
                    .putObject("data")
                    .put("online_backend_num", health.alive())
                    .put("total_backend_num", health.total());
            call.reply(HttpResponseStatus.OK, json, UNCACHED);
        } catch (TagusException e) {
            call.reply(
                    HttpResponseStatus.SERVICE_UNAVAILABLE,
                    json.put("msg", "The catalog cannot be read. See the server's log.")
                            .put("code", 1),
                    UNCACHED);
        }
    }
}
