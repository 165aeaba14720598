package io.tagus.be.node;

class RemoteBackendTest extends BackendContract {
    RemoteBackendTest() {
        super(TestBackends.Transport.FLIGHT);
    }
}
