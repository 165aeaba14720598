package io.tagus.fe.server;

import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import picocli.CommandLine.IVersionProvider;

/** What {@code --version} prints. The build writes the number. */
final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() throws IOException {
        return new String[] {
            "Tagus " + Resources.toString(Resources.getResource(Version.class, "version.txt"), StandardCharsets.UTF_8)
        };
    }
}
