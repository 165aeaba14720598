package io.tagus.be.api.file;

/**
 * An immutable Parquet file.
 *
 * @param id see {@link FileIds}
 * @param checksum the CRC-32C of all its bytes
 */
public record DataFile(String id, long bytes, long checksum, long rows) {}
