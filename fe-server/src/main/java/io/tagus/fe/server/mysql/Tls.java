package io.tagus.fe.server.mysql;

import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import java.io.File;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * The server's certificate, if it has one, and whether clients must use it.
 *
 * @param context null if TLS is not offered
 */
public record Tls(@Nullable SslContext context, boolean required) {
    static final Setting<String> CERTIFICATE = Setting.text(
            "ssl_certificate_file", "", "A PEM file with the certificate chain for TLS on the MySQL and HTTP ports.");
    static final Setting<String> KEY = Setting.text(
            "ssl_key_file",
            "",
            "A PEM file with the private key of ssl_certificate_file, in PKCS #8 and not encrypted.");
    static final Setting<Boolean> REQUIRED =
            Setting.flag("require_secure_transport", false, "Whether a MySQL client must use TLS.");

    /** Reads the files that the settings name. */
    public static Tls of(Settings settings) {
        String certificate = settings.get(CERTIFICATE);
        String key = settings.get(KEY);
        if (certificate.isEmpty() && key.isEmpty() && !settings.get(REQUIRED)) {
            return new Tls(null, false);
        }
        if (certificate.isEmpty() || key.isEmpty()) {
            throw ErrorCode.INVALID.error(
                    "TLS needs both %s and %s. Set them in conf/fe.conf.", CERTIFICATE.name(), KEY.name());
        }
        try {
            SslContext context = SslContextBuilder.forServer(new File(certificate), new File(key))
                    .protocols("TLSv1.3", "TLSv1.2")
                    .build();
            return new Tls(context, settings.get(REQUIRED));
        } catch (SSLException | IllegalArgumentException e) {
            throw ErrorCode.INVALID.causedBy(
                    e,
                    "Cannot use the files in %s and %s: %s. Both must be readable PEM, and the key must begin with BEGIN PRIVATE KEY; `openssl pkey` converts one.",
                    CERTIFICATE.name(),
                    KEY.name(),
                    e.getMessage());
        }
    }

    /** The same certificate for another port, which has a setting of its own to require it. */
    public Tls requiredBy(Setting<Boolean> setting, Settings settings) {
        if (settings.get(setting) && context == null) {
            throw ErrorCode.INVALID.error(
                    "%s needs %s and %s. Set them in conf/fe.conf.", setting.name(), CERTIFICATE.name(), KEY.name());
        }
        return new Tls(context, settings.get(setting));
    }

    public boolean isOffered() {
        return context != null;
    }
}
