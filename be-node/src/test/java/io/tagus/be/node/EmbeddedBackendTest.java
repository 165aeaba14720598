package io.tagus.be.node;

class EmbeddedBackendTest extends BackendContract {
    EmbeddedBackendTest() {
        super(TestBackends.Transport.EMBEDDED);
    }
}
