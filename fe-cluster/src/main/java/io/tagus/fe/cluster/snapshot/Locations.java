package io.tagus.fe.cluster.snapshot;

import io.tagus.be.api.repository.RepositoryLocation;
import io.tagus.common.ErrorCode;
import io.tagus.common.settings.Setting;
import io.tagus.common.settings.Settings;
import io.tagus.fe.catalog.model.Repository;
import io.tagus.fe.catalog.property.PropertyValues;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a repository's location and properties. Its errors quote no value that may be or hold a key.
 *
 * @param root the folder that holds every local repository
 */
public record Locations(Path root) {
    public static final Setting<String> ROOT = Setting.text(
            "repository_root",
            "",
            "The folder that holds LOCAL repositories, at the same path on every backend; empty for 'repositories' in the data folder");

    private static final String STEP = "(?!\\.\\.?(?:/|$))[\\w.=@+-]{1,128}";
    private static final Pattern FOLDER = Pattern.compile(STEP + "(?:/" + STEP + "){0,15}");
    private static final Pattern S3 =
            Pattern.compile("s3://([a-z0-9][a-z0-9.-]{1,61}[a-z0-9])(?:/(" + FOLDER + "))?/?");
    private static final Pattern TOKEN = Pattern.compile("[!-~]{1,8192}");
    private static final Pattern REGION = Pattern.compile("[A-Za-z0-9][A-Za-z0-9-]{0,62}");

    public static Locations of(Settings settings, Path dataFolder) {
        String root = settings.get(ROOT);
        return new Locations((root.isEmpty() ? dataFolder.resolve("repositories") : Path.of(root)).toAbsolutePath());
    }

    public RepositoryLocation locate(Repository repository) {
        return locate(repository.name(), repository.type(), repository.location(), repository.properties());
    }

    RepositoryLocation locate(String name, Repository.Type type, String location, Map<String, String> given) {
        Map<String, String> properties = new TreeMap<>(given);
        RepositoryLocation located =
                switch (type) {
                    case LOCAL -> local(name, location);
                    case S3 -> s3(name, location, properties);
                };
        PropertyValues.refuseUnknown(properties.keySet(), "docs/snapshots.md lists the properties of repositories.");
        return located;
    }

    private RepositoryLocation local(String name, String location) {
        String folder = location.endsWith("/") ? location.substring(0, location.length() - 1) : location;
        if (!FOLDER.matcher(folder).matches()) {
            throw ErrorCode.INVALID.error(
                    "The location of repository '%s' must be a folder under %s, such as \"backups/sales\": "
                            + "a relative path of letters, digits and _ . = @ + -, without '..'",
                    name, ROOT.name());
        }
        return new RepositoryLocation.Local(name, root.toString(), folder);
    }

    /** Takes out of the properties those that it reads. */
    public static RepositoryLocation s3(String name, String location, Map<String, String> properties) {
        Matcher parts = S3.matcher(location);
        if (!parts.matches()) {
            throw ErrorCode.INVALID.error(
                    "The location of repository '%s' must be like \"s3://bucket/path\", with a path of letters, "
                            + "digits and _ . = @ + -",
                    name);
        }
        return new RepositoryLocation.S3(
                name,
                endpoint(take(properties, "s3.endpoint", TOKEN)),
                take(properties, "s3.region", REGION),
                PropertyValues.takeFlag(properties, "use_path_style"),
                parts.group(1),
                parts.group(2) == null ? "" : parts.group(2) + "/",
                new RepositoryLocation.Keys(
                        take(properties, "s3.access_key", TOKEN),
                        take(properties, "s3.secret_key", TOKEN),
                        properties.containsKey("s3.session_token")
                                ? take(properties, "s3.session_token", TOKEN)
                                : null));
    }

    private static String take(Map<String, String> properties, String key, Pattern form) {
        String value = properties.remove(key);
        if (value == null) {
            throw ErrorCode.INVALID.error(
                    "Property %s is missing. An S3 repository needs s3.endpoint, s3.region, s3.access_key and s3.secret_key.",
                    key);
        }
        if (!form.matcher(value).matches()) {
            throw ErrorCode.INVALID.error(
                    "Property %s is empty, or has a blank or another character that it cannot hold", key);
        }
        return value;
    }

    private static String endpoint(String text) {
        String rule =
                "Property s3.endpoint must be like \"https://host\" or \"http://host:9000\", with no user or path";
        URI uri;
        try {
            uri = new URI(text.contains("://") ? text : "https://" + text);
        } catch (URISyntaxException e) {
            throw ErrorCode.INVALID.error(rule);
        }
        String bare = uri.getScheme() + "://" + uri.getHost() + (uri.getPort() < 0 ? "" : ":" + uri.getPort());
        if (!bare.matches("https?://.*")
                || !List.of(bare, bare + "/").contains(uri.toString())
                || uri.getPort() > 65535) {
            throw ErrorCode.INVALID.error(rule);
        }
        return bare;
    }
}
