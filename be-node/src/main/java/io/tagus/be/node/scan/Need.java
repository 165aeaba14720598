package io.tagus.be.node.scan;

import io.tagus.be.node.cache.Layout;
import io.tagus.be.node.cache.RemoteFile;
import io.tagus.be.node.cache.Slice;

/** What a scan reads of one remote file. */
record Need(RemoteFile remote, Layout layout, Slice slice) {
    long bytes() {
        return layout.bytes(slice);
    }

    Need of(Slice part) {
        return new Need(remote, layout, part);
    }
}
