package io.tagus.fe.catalog.model;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** What the two login plugins check a scramble against: SHA1(SHA1(password)) and SHA256(SHA256(password)), in hex. */
public record Password(String doubleSha1, String doubleSha256) {
    public static Password of(String plain) {
        return new Password(twice("SHA-1", plain), twice("SHA-256", plain));
    }

    private static String twice(String algorithm, String plain) {
        try {
            MessageDigest digest = MessageDigest.getInstance(algorithm);
            return HexFormat.of().formatHex(digest.digest(digest.digest(plain.getBytes(StandardCharsets.UTF_8))));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has " + algorithm, e);
        }
    }

    @Override
    public String toString() {
        return "Password[hidden]";
    }
}
