package io.tagus.be.api.flight;

import io.grpc.ChannelCredentials;
import io.grpc.ServerCredentials;
import io.grpc.TlsChannelCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.util.CertificateUtils;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/** A node's certificate, and the authority that must have signed those of its peers. Both ends of a connection show theirs. */
public final class NodeTls {
    private static final char[] NO_PASSWORD = new char[0];

    private final KeyManagerFactory keys;
    private final TrustManagerFactory trusted;
    private final SSLSocketFactory sockets;

    /** Reads three PEM files. The key is in PKCS #8, and not encrypted. */
    public NodeTls(Path certificate, Path key, Path authority) throws IOException, GeneralSecurityException {
        KeyStore own = emptyStore();
        try (InputStream in = Files.newInputStream(key)) {
            own.setKeyEntry("node", CertificateUtils.getPrivateKey(in), NO_PASSWORD, certificates(certificate));
        }
        KeyStore signers = emptyStore();
        for (X509Certificate signer : certificates(authority)) {
            signers.setCertificateEntry("signer" + signers.size(), signer);
        }
        keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(own, NO_PASSWORD);
        trusted = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trusted.init(signers);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trusted.getTrustManagers(), null);
        sockets = context.getSocketFactory();
    }

    public ChannelCredentials forCaller() {
        return TlsChannelCredentials.newBuilder()
                .keyManager(keys.getKeyManagers())
                .trustManager(trusted.getTrustManagers())
                .build();
    }

    public ServerCredentials forListener() {
        return TlsServerCredentials.newBuilder()
                .keyManager(keys.getKeyManagers())
                .trustManager(trusted.getTrustManagers())
                .clientAuth(TlsServerCredentials.ClientAuth.REQUIRE)
                .build();
    }

    /** The caller's end of a socket. The peer's certificate must name the host. */
    public Socket calling(Socket connected, String host) throws IOException {
        SSLSocket socket = (SSLSocket) sockets.createSocket(connected, host, connected.getPort(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        return socket;
    }

    public Socket answering(Socket accepted) throws IOException {
        SSLSocket socket = (SSLSocket) sockets.createSocket(accepted, null, true);
        socket.setNeedClientAuth(true);
        return socket;
    }

    private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }

    private static X509Certificate[] certificates(Path file) throws IOException, GeneralSecurityException {
        try (InputStream in = Files.newInputStream(file)) {
            X509Certificate[] found = CertificateUtils.getX509Certificates(in);
            if (found.length == 0) {
                throw new IOException(file + " holds no certificate");
            }
            return found;
        }
    }
}
