package io.tagus.fe.server.wiring;

import io.tagus.be.api.flight.ClusterToken;
import io.tagus.be.api.flight.NodeTls;
import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The secret without which no process of a cluster calls or answers another, and the TLS that they may use. */
final class TokenSetting {
    static final Setting<String> CLUSTER_TOKEN = Setting.text(
            "cluster_token", "", "The secret that the frontend and its separate backends prove to each other.");

    private static final Setting<String> AUTHORITY = Setting.text(
            "cluster_ca_file",
            "",
            "A PEM file with the authority that signs the nodes' certificates. With it, nodes call each other only over TLS.");
    private static final Setting<String> CERTIFICATE = Setting.text(
            "cluster_certificate_file",
            "",
            "A PEM file with this node's certificate chain, which must name the address that other nodes call.");
    private static final Setting<String> KEY = Setting.text(
            "cluster_key_file",
            "",
            "A PEM file with the private key of cluster_certificate_file, in PKCS #8 and not encrypted.");
    static final List<Setting<?>> SETTINGS = List.of(CLUSTER_TOKEN, AUTHORITY, CERTIFICATE, KEY);

    private TokenSetting() {}

    static Optional<ClusterToken> find(Settings settings) {
        return Optional.of(settings.get(CLUSTER_TOKEN).strip())
                .filter(secret -> !secret.isEmpty())
                .map(secret -> new ClusterToken(secret, tls(settings)));
    }

    static ClusterToken require(Settings settings, String confFile) {
        return find(settings)
                .orElseThrow(() -> ErrorCode.INVALID.error(
                        "The setting cluster_token is missing. Give the frontend and all its backends the same "
                                + "secret, in conf/%s or with --set cluster_token=...",
                        confFile));
    }

    private static @Nullable NodeTls tls(Settings settings) {
        List<String> files =
                Stream.of(CERTIFICATE, KEY, AUTHORITY).map(settings::get).toList();
        if (files.stream().allMatch(String::isEmpty)) {
            return null;
        }
        String names = "%s, %s and %s".formatted(CERTIFICATE.name(), KEY.name(), AUTHORITY.name());
        if (files.contains("")) {
            throw ErrorCode.INVALID.error("TLS between nodes needs all of %s. Set them on every node.", names);
        }
        try {
            return new NodeTls(Path.of(files.get(0)), Path.of(files.get(1)), Path.of(files.get(2)));
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw ErrorCode.INVALID.causedBy(
                    e,
                    "Cannot use the files in %s: %s. All must be readable PEM, and the key must begin with BEGIN PRIVATE KEY; `openssl pkey` converts one.",
                    names,
                    e instanceof NoSuchFileException ? e.getMessage() + " does not exist" : e.getMessage());
        }
    }
}
