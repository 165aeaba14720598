package io.tagus.fe.server.mysql;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.tagus.common.ErrorCode;

/**
 * Who a client says it is, in its answer to the greeting or in COM_CHANGE_USER. The collation and the connection
 * attributes are skipped: all text is UTF-8, and is checked as it arrives.
 *
 * @param database empty for none
 */
record LoginRequest(Capabilities capabilities, String user, ByteBuf proof, String database, String plugin) {
    private static final int SIZE_COLLATION_AND_FILLER_BYTES = 28;

    static LoginRequest ofHandshake(PayloadReader in) {
        Capabilities asked = new Capabilities((int) in.unsigned(4));
        if (!asked.has(Capabilities.PROTOCOL_41)) {
            throw ErrorCode.BAD_HANDSHAKE.error("the client's protocol is older than MySQL 4.1");
        }
        Capabilities shared = new Capabilities(asked.bits() & Capabilities.OFFERED);
        in.bytes(SIZE_COLLATION_AND_FILLER_BYTES);
        if (asked.has(Capabilities.SSL) && !in.hasMore()) {
            throw ErrorCode.BAD_HANDSHAKE.error(
                    "this server has no certificate for TLS; connect without it, or set %s", Tls.CERTIFICATE.name());
        }
        String user = in.terminatedText();
        ByteBuf proof = shared.has(Capabilities.PLUGIN_AUTH_LENENC_DATA) ? in.lengthEncodedBytes() : proof(in, shared);
        String database = shared.has(Capabilities.CONNECT_WITH_DB) ? in.terminatedText() : "";
        return new LoginRequest(shared, user, proof, database, plugin(in, shared));
    }

    static LoginRequest ofChangeUser(PayloadReader in, Capabilities shared) {
        String user = in.terminatedText();
        ByteBuf proof = proof(in, shared);
        String database = in.terminatedText();
        if (in.hasMore()) {
            in.bytes(2);
        }
        return new LoginRequest(shared, user, proof, database, plugin(in, shared));
    }

    byte[] proofBytes() {
        return ByteBufUtil.getBytes(proof);
    }

    private static ByteBuf proof(PayloadReader in, Capabilities shared) {
        return shared.has(Capabilities.SECURE_CONNECTION) ? in.bytes(in.u8()) : in.terminatedBytes();
    }

    private static String plugin(PayloadReader in, Capabilities shared) {
        String name = shared.has(Capabilities.PLUGIN_AUTH) ? in.terminatedText() : "";
        return name.isEmpty() ? AuthPlugin.NATIVE.pluginName() : name;
    }
}
