package io.tagus.fe.server.mysql;

import io.tagus.common.ErrorCode;
import io.tagus.fe.engine.session.Client;
import io.tagus.fe.engine.session.Execution;
import io.tagus.fe.engine.session.SystemVariables;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A MySQL client, as the engine sees it. */
final class RemoteClient implements Client {
    private final Link link;
    private final boolean sendsFiles;
    private volatile @Nullable LocalFile file;

    RemoteClient(Link link, Capabilities capabilities) {
        this.link = link;
        this.sendsFiles = capabilities.has(Capabilities.LOCAL_FILES);
    }

    @Override
    public String host() {
        return link.host();
    }

    @Override
    public int port() {
        return link.wire().peer().getPort();
    }

    @Override
    public InputStream requestLocalFile(String name, Execution execution) {
        if (!sendsFiles) {
            throw ErrorCode.INVALID.error("The client does not allow LOAD DATA LOCAL. Connect with --local-infile, "
                    + "or with allowLoadLocalInfile=true in a JDBC URL.");
        }
        if (file != null) {
            throw new IllegalStateException("A client sends one file for a statement");
        }
        execution.onCancel(link.wire()::wake);
        LocalFile requested = new LocalFile(
                link,
                execution.session().variables().seconds(SystemVariables.NET_READ_TIMEOUT),
                execution::checkCancelled);
        file = requested;
        link.replies().localFileRequest(name);
        link.writer().flush();
        return requested;
    }

    @Override
    public void disconnect() {
        link.wire().close();
    }

    /** Gets back in step after a statement, whether or not it read the file that it asked for. */
    void finishFile() throws ConnectionClosed {
        LocalFile requested = file;
        file = null;
        if (requested != null) {
            requested.skipRest();
        }
    }
}
