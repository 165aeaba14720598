package io.tagus.fe.server.mysql;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.tagus.common.ErrorCode;
import io.tagus.common.TagusException;
import io.tagus.fe.catalog.model.Password;
import io.tagus.fe.catalog.model.User;
import io.tagus.fe.engine.Engine;
import io.tagus.fe.engine.session.SystemVariables;
import java.time.Duration;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** The greeting and the proof of a password. An unknown user gets the same exchange as a wrong password. */
final class Login {
    private static final int PROTOCOL_VERSION = 10;
    private static final int NONCE_BYTES = 20;
    private static final int NONCE_FIRST_PART = 8;

    private final Link link;
    private final RandomGenerator random;
    private final Duration timeout;
    private final Tls tls;
    private byte[] nonce;

    Login(Link link, RandomGenerator random, Duration timeout, Tls tls) {
        this.link = link;
        this.tls = tls;
        this.random = random;
        this.timeout = timeout;
        this.nonce = newNonce(random);
    }

    /** Sends the greeting, and reads the client's answer. */
    LoginRequest greet(long connectionId, boolean autocommit) throws ConnectionClosed {
        ByteBuf out = link.writer().begin().writeByte(PROTOCOL_VERSION);
        PacketWriter.writeTerminated(out, SystemVariables.SERVER_VERSION);
        out.writeIntLE((int) connectionId)
                .writeBytes(nonce, 0, NONCE_FIRST_PART)
                .writeByte(0)
                .writeShortLE(Capabilities.OFFERED | (tls.isOffered() ? Capabilities.SSL : 0))
                .writeByte(Replies.UTF8_COLLATION)
                .writeShortLE(autocommit ? Replies.Status.AUTOCOMMIT : 0)
                .writeShortLE(Capabilities.OFFERED >>> Short.SIZE)
                .writeByte(NONCE_BYTES + 1)
                .writeZero(10)
                .writeBytes(nonce, NONCE_FIRST_PART, NONCE_BYTES - NONCE_FIRST_PART)
                .writeByte(0);
        PacketWriter.writeTerminated(out, AuthPlugin.CACHING_SHA2.pluginName());
        link.writer().end();
        PayloadReader answer = new PayloadReader(link.exchange(timeout).payload());
        if (link.wire().isEncrypted()) {
            answer = new PayloadReader(link.exchange(timeout).payload());
        } else if (tls.required()) {
            throw ErrorCode.INSECURE_TRANSPORT.error(
                    "Connections using insecure transport are prohibited while %s is on. Connect with TLS.",
                    Tls.REQUIRED.name());
        }
        try {
            return LoginRequest.ofHandshake(answer);
        } catch (TagusException e) {
            throw ErrorCode.BAD_HANDSHAKE.causedBy(e, "Bad handshake: %s", e.getMessage());
        }
    }

    /**
     * Checks the client's proof against the account that it would get, if there is one.
     *
     * @param challengeAgain whether to ignore the request's proof, which was made for a nonce that has been used
     */
    User authenticate(LoginRequest request, Engine engine, boolean challengeAgain) throws ConnectionClosed {
        Optional<User> account = engine.account(request.user(), link.host());
        Optional<AuthPlugin> known = AuthPlugin.named(request.plugin());
        AuthPlugin plugin = known.orElse(AuthPlugin.CACHING_SHA2);
        byte[] proof = request.proofBytes();
        boolean needsNone = account.filter(user -> user.password() == null).isPresent();
        // A client that prefers another plugin than the greeting's may send no proof, and wait to be asked.
        boolean usable = isEmpty(proof)
                ? needsNone || (known.isPresent() && plugin == AuthPlugin.CACHING_SHA2)
                : known.isPresent() && plugin.couldHaveMade(proof);
        if ((challengeAgain || !usable) && request.capabilities().has(Capabilities.PLUGIN_AUTH)) {
            proof = challenge(plugin);
        }
        boolean proven = account.isPresent() && proves(proof, plugin, account.get());
        if (!engine.admit(request.user(), link.host(), "MYSQL", proven)) {
            throw ErrorCode.LOGIN_REFUSED.error(
                    "Access denied for user '%s'@'%s' (using password: %s)",
                    request.user(), link.host(), isEmpty(proof) ? "NO" : "YES");
        }
        if (plugin == AuthPlugin.CACHING_SHA2 && !isEmpty(proof)) {
            link.writer().begin().writeByte(1).writeByte(3); // "More data: fast authentication succeeded".
            link.writer().end();
        }
        return account.orElseThrow();
    }

    private boolean proves(byte[] proof, AuthPlugin plugin, User user) {
        Password password = user.password();
        return password == null ? isEmpty(proof) : plugin.verifies(proof, nonce, password);
    }

    private byte[] challenge(AuthPlugin plugin) throws ConnectionClosed {
        nonce = newNonce(random);
        ByteBuf out = link.writer().begin().writeByte(0xFE);
        PacketWriter.writeTerminated(out, plugin.pluginName());
        out.writeBytes(nonce).writeByte(0);
        link.writer().end();
        return ByteBufUtil.getBytes(link.exchange(timeout).payload());
    }

    private static boolean isEmpty(byte[] proof) {
        return proof.length == 0 || (proof.length == 1 && proof[0] == 0);
    }

    /** Printable, because some clients read it as a string. */
    private static byte[] newNonce(RandomGenerator random) {
        byte[] bytes = new byte[NONCE_BYTES];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) random.nextInt('%', '~' + 1);
        }
        return bytes;
    }
}
