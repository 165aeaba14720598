package io.tagus.be.api.repository;

/** The names of the objects that hold a data file in a repository. They are part of the stored format. */
public final class ObjectKeys {
    public static final String DATA = "data/";
    public static final String BLOCKS = "blocks/";

    private ObjectKeys() {}

    /** The file's bytes, unchanged. */
    public static String data(String fileId) {
        return DATA + fileId;
    }

    /** The checksums of its blocks, by which a ranged read is checked. */
    public static String blocks(String fileId) {
        return BLOCKS + fileId;
    }
}
