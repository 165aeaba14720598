package io.tagus.fe.server.mysql;

import io.tagus.fe.catalog.model.Password;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;

/**
 * The two ways to prove a password. In both, the client sends H(password) masked with a hash of the nonce and
 * H(H(password)). The server stores only the latter: it removes the mask, hashes once, and compares.
 */
enum AuthPlugin {
    CACHING_SHA2("caching_sha2_password", "SHA-256", 32),
    NATIVE("mysql_native_password", "SHA-1", 20);

    private final String pluginName;
    private final String algorithm;
    private final int proofBytes;

    AuthPlugin(String pluginName, String algorithm, int proofBytes) {
        this.pluginName = pluginName;
        this.algorithm = algorithm;
        this.proofBytes = proofBytes;
    }

    static Optional<AuthPlugin> named(String name) {
        return Arrays.stream(values())
                .filter(plugin -> plugin.pluginName.equals(name))
                .findFirst();
    }

    String pluginName() {
        return pluginName;
    }

    boolean couldHaveMade(byte[] proof) {
        return proof.length == proofBytes;
    }

    boolean verifies(byte[] proof, byte[] nonce, Password password) {
        if (!couldHaveMade(proof)) {
            return false;
        }
        byte[] stored = HexFormat.of().parseHex(this == NATIVE ? password.doubleSha1() : password.doubleSha256());
        byte[] hashedOnce = this == NATIVE ? hash(nonce, stored) : hash(stored, nonce);
        for (int i = 0; i < proofBytes; i++) {
            hashedOnce[i] ^= proof[i];
        }
        return MessageDigest.isEqual(hash(hashedOnce), stored);
    }

    private byte[] hash(byte[]... parts) {
        try {
            MessageDigest digest = MessageDigest.getInstance(algorithm);
            for (byte[] part : parts) {
                digest.update(part);
            }
            return digest.digest();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has " + algorithm, e);
        }
    }
}
