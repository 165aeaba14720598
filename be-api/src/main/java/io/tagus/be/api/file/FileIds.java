package io.tagus.be.api.file;

import io.tagus.common.ErrorCode;
import java.util.HexFormat;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A file's id is its operation's id, a dash and a random suffix, so that a file has an owner before it exists. */
public final class FileIds {
    private static final Pattern FORM = Pattern.compile("[0-9a-f]{16}-[0-9a-f]{16}");

    private FileIds() {}

    public static String newOperationId(RandomGenerator random) {
        return HexFormat.of().toHexDigits(random.nextLong());
    }

    public static String newFileId(String operationId, RandomGenerator random) {
        return operationId + "-" + HexFormat.of().toHexDigits(random.nextLong());
    }

    public static String operationOf(String fileId) {
        return fileId.substring(0, fileId.indexOf('-'));
    }

    /** The ids in a text, such as an error's message. */
    public static Set<String> namedIn(String text) {
        return FORM.matcher(text).results().map(MatchResult::group).collect(Collectors.toSet());
    }

    public static boolean isWellFormed(String fileId) {
        return FORM.matcher(fileId).matches();
    }

    /** Refuses any other text, so that an id is safe as part of a path or a key. */
    public static void checkWellFormed(String fileId) {
        if (!isWellFormed(fileId)) {
            throw ErrorCode.INVALID.error("'%s' is not a file id", fileId);
        }
    }
}
