package io.tagus.be.api.flight;

import io.tagus.common.ErrorCode;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * The secret that the processes of a cluster share. Only proofs made from it are kept or sent. A caller's proof differs
 * from a backend's, so that whatever listens at a mistyped address cannot pass for a backend by echoing it.
 */
public final class ClusterToken {
    /** Who shows a proof. */
    public enum Role {
        CALLER,
        BACKEND
    }

    private static final String ALGORITHM = "HmacSHA256";

    private final byte[] callerProof;
    private final byte[] backendProof;

    private final @Nullable NodeTls tls;

    public ClusterToken(String secret) {
        this(secret, null);
    }

    /** @param tls if given, proofs are shown and taken only over it */
    public ClusterToken(String secret, @Nullable NodeTls tls) {
        this.tls = tls;
        if (secret.isBlank()) {
            throw ErrorCode.INVALID.error(
                    "cluster_token is empty. Give the frontend and every backend the same secret.");
        }
        this.callerProof = sign(secret, "tagus caller");
        this.backendProof = sign(secret, "tagus backend");
    }

    public Optional<NodeTls> tls() {
        return Optional.ofNullable(tls);
    }

    public byte[] proof(Role role) {
        return (role == Role.CALLER ? callerProof : backendProof).clone();
    }

    /** Takes the same time wherever the proof differs. */
    public boolean accepts(Role role, byte @Nullable [] proof) {
        return MessageDigest.isEqual(proof(role), proof);
    }

    @Override
    public String toString() {
        return "<cluster token>";
    }

    private static byte[] sign(String secret, String text) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret.getBytes(StandardCharsets.UTF_8), ALGORITHM));
            return mac.doFinal(text.getBytes(StandardCharsets.UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has " + ALGORITHM, e);
        }
    }
}
