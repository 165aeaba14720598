package io.tagus.fe.server.wiring;

import io.tagus.be.api.flight.ClusterToken;
import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import java.util.Optional;

/** The secret without which no process of a cluster calls or answers another. */
final class TokenSetting {
    static final Setting<String> CLUSTER_TOKEN = Setting.text(
            "cluster_token", "", "The secret that the frontend and its separate backends prove to each other.");

    private TokenSetting() {}

    static Optional<ClusterToken> find(Settings settings) {
        return Optional.of(settings.get(CLUSTER_TOKEN).strip())
                .filter(secret -> !secret.isEmpty())
                .map(ClusterToken::new);
    }

    static ClusterToken require(Settings settings, String confFile) {
        return find(settings)
                .orElseThrow(() -> ErrorCode.INVALID.error(
                        "The setting cluster_token is missing. Give the frontend and all its backends the same "
                                + "secret, in conf/%s or with --set cluster_token=...",
                        confFile));
    }
}
