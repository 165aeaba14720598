package io.tagus.fe.server.http;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.tagus.be.api.write.Tally;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.model.User;
import io.tagus.fe.engine.Engine;
import io.tagus.fe.engine.session.Session;
import io.tagus.fe.engine.statement.write.FinishLoad;
import io.tagus.fe.engine.statement.write.StreamLoad;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code PUT /api/{db}/{table}/_stream_load} and {@code _stream_load_2pc}: the login, the redirect and the reply. */
record StreamLoadEndpoint(Engine engine, Executor background, ErrorLogs errorLogs) {
    private static final String NAME = "((?:[\\w.~$@+-]|%\\p{XDigit}{2}){1,768})";
    private static final Pattern LOAD = Pattern.compile("/api/" + NAME + "/" + NAME + "/_stream_load/?");
    private static final Pattern FINISH = Pattern.compile("/api/" + NAME + "(?:/" + NAME + ")?/_stream_load_2pc/?");
    private static final String REDIRECTED = "redirected=true";
    /** No option has a hyphen in its name. These are the headers of HTTP and of tracing that have none either. */
    private static final Set<String> NOT_OPTIONS = Set.of(
            "accept",
            "authorization",
            "b3",
            "baggage",
            "connection",
            "cookie",
            "date",
            "dnt",
            "expect",
            "forwarded",
            "from",
            "host",
            "origin",
            "pragma",
            "priority",
            "referer",
            "te",
            "traceparent",
            "tracestate",
            "trailer",
            "upgrade",
            "via");
    /** These would change what the body means, or are options spelled with a hyphen. */
    private static final Pattern MISTAKEN = Pattern.compile(
            "content-(encoding|range)|column-separator|line-delimiter|skip-lines|compress-type|max-filter-ratio|strict-mode|temporary-partitions");

    void serve(HttpCall call) {
        HttpRequest request = call.request();
        QueryStringDecoder uri = new QueryStringDecoder(request.uri());
        if (uri.rawPath().equals(ErrorLogs.PATH)) {
            errorLogs.serve(call, uri.rawQuery());
            return;
        }
        Matcher path = LOAD.matcher(uri.rawPath());
        boolean loads = path.matches();
        if (!loads && !path.usePattern(FINISH).matches()) {
            call.refuse(
                    HttpResponseStatus.NOT_FOUND,
                    "This port serves GET /, /metrics and /api/health, and PUT /api/{db}/{table}/_stream_load and _stream_load_2pc");
            return;
        }
        if (!request.method().equals(HttpMethod.PUT)) {
            call.refuse(
                    HttpResponseStatus.METHOD_NOT_ALLOWED,
                    "Stream Load takes PUT. With curl, use -T FILE.",
                    Map.of("Allow", "PUT"));
            return;
        }
        Optional<User> user = new BasicLogin(engine).require(call);
        if (user.isEmpty()) {
            return;
        }
        Optional<String> leader = engine.leaderHttpAuthority();
        if (!uri.rawQuery().isEmpty() && !uri.rawQuery().equals(REDIRECTED)) {
            call.refuse(HttpResponseStatus.BAD_REQUEST, "Stream Load takes its options as headers, not in the URL");
        } else if (leader.isPresent()) {
            redirect(call, leader.get(), uri);
        } else if (!loads) {
            finish(call, user.get(), decode(path.group(1)), path.group(2) == null ? null : decode(path.group(2)));
        } else if (HttpUtil.is100ContinueExpected(request) && uri.rawQuery().isEmpty()) {
            // Doris sends its clients on to a backend, and some of them insist on it.
            redirect(call, call.authority(), uri);
        } else {
            load(call, user.get(), decode(path.group(1)), decode(path.group(2)));
        }
    }

    private static void redirect(HttpCall call, String authority, QueryStringDecoder uri) {
        call.refuse(
                HttpResponseStatus.TEMPORARY_REDIRECT,
                "Nothing is loaded yet. Follow the redirect; with curl, use --location-trusted.",
                Map.of("Location", call.scheme() + authority + uri.rawPath() + "?" + REDIRECTED));
    }

    private void load(HttpCall call, User user, String database, String table) {
        long start = System.nanoTime();
        StreamLoad.Report report = new StreamLoad.Report();
        String failure = null;
        try (Session session = engine.connect(engine.newConnectionId(), user, call)) {
            call.onDisconnect(() -> background.execute(() -> session.kill("the client has disconnected")));
            engine.load(
                    session,
                    new StreamLoad(database, table, options(call.request().headers()), report));
        } catch (TagusException e) {
            failure = e.getMessage();
        }
        Tally tally = report.tally();
        String existing = report.existingJobStatus();
        String failed = existing == null ? "Fail" : "Label Already Exists";
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("TxnId", report.transactionId())
                .put("Label", report.label())
                .put("Comment", utf8(call.request().headers().get("comment", "")))
                .put(
                        "TwoPhaseCommit",
                        Boolean.valueOf(call.request().headers().get("two_phase_commit"))
                                .toString())
                .put("Status", failure == null ? "Success" : failed)
                .put("Message", failure == null ? "OK" : failure);
        if (existing != null) {
            json.put("ExistingJobStatus", existing);
        }
        json.put("NumberTotalRows", tally.records())
                .put("NumberLoadedRows", failure == null ? tally.accepted() : 0)
                .put("NumberFilteredRows", tally.rejected())
                .put("NumberUnselectedRows", tally.unselected())
                .put("LoadBytes", call.bytesRead())
                .put("LoadTimeMs", TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
        if (!tally.reasons().isEmpty()) {
            json.put("ErrorURL", call.scheme() + call.authority() + errorLogs.add(tally.reasons()));
            json.put("FirstErrorMsg", tally.reasons().get(0));
            tally.reasons().forEach(json.putArray("RejectedRows")::add);
        }
        call.reply(HttpResponseStatus.OK, json, Map.of());
    }

    /** It runs to its end even if the client leaves, who can then ask again for the outcome. */
    private void finish(HttpCall call, User user, String database, @Nullable String table) {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        try (Session session = engine.connect(engine.newConnectionId(), user, call)) {
            String message = engine.finishLoad(
                    session,
                    new FinishLoad(database, table, options(call.request().headers())));
            json.put("status", "Success").put("msg", message);
        } catch (TagusException e) {
            json.put("status", "Fail").put("msg", e.getMessage());
        }
        call.reply(HttpResponseStatus.OK, json, Map.of());
    }

    private static Map<String, String> options(HttpHeaders headers) {
        if (headers.get(HttpHeaderNames.CONTENT_TYPE, "")
                .toLowerCase(Locale.ROOT)
                .startsWith("multipart/")) {
            throw ErrorCode.UNSUPPORTED.error(
                    "A multipart body is not supported. Send the file itself; with curl, use -T FILE.");
        }
        Map<String, String> options = new TreeMap<>();
        for (Map.Entry<String, String> header : headers) {
            String name = header.getKey().toLowerCase(Locale.ROOT);
            boolean option = name.contains("-") ? MISTAKEN.matcher(name).matches() : !NOT_OPTIONS.contains(name);
            if (option && options.put(name, utf8(header.getValue())) != null) {
                throw ErrorCode.INVALID.error("The header %s is given twice", name);
            }
        }
        // Flink's connector says it in both ways.
        if (options.getOrDefault("compress_type", "").matches("(?i)gz(ip)?")) {
            options.remove("content-encoding", "gzip");
        }
        return options;
    }

    /** Netty reads each byte of a header as a character. */
    private static String utf8(String header) {
        return new String(header.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
    }

    private static String decode(String segment) {
        return QueryStringDecoder.decodeComponent(segment.replace("+", "%2B"));
    }
}
