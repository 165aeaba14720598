package io.tagus.regression

import groovy.transform.CompileStatic
import io.tagus.regression.server.ServerProcess
import java.nio.file.Files
import java.nio.file.Path
import org.junit.jupiter.api.extension.ExtensionContext
import org.junit.jupiter.api.extension.ParameterContext
import org.junit.jupiter.api.extension.ParameterResolver

/** Supplies parameters of type ServerProcess: one server for all test classes, stopped after the last. */
@CompileStatic
class SharedServer implements ParameterResolver {
    @Override
    boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.parameter.type == ServerProcess
    }

    @Override
    Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        ExtensionContext.Store store = context.root.getStore(ExtensionContext.Namespace.GLOBAL)
        return store.computeIfAbsent(Running, { new Running() }, Running).server
    }

    private static class Running implements AutoCloseable {
        final Path folder = Files.createTempDirectory('tagus-regression')
        final ServerProcess server = ServerProcess.start(
                folder, '--backends=default=2,group_a=2,group_b=2', '--search-nodes=default=2')

        @Override
        void close() {
            server.close()
            folder.toFile().deleteDir()
        }
    }
}
