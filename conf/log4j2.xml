<?xml version="1.0" encoding="UTF-8"?>
<!-- The logs go to log/tagus.log and log/audit.log in the data folder, and nothing goes to the console. -->
<Configuration status="off">
  <Appenders>
    <RollingFile name="file" fileName="${sys:tagus.log.dir}/tagus.log"
                 filePattern="${sys:tagus.log.dir}/tagus.log.%i" createOnDemand="true">
      <!-- Line breaks in a message are escaped, so that a user's text cannot pose as an entry. -->
      <PatternLayout pattern="%d{ISO8601} %-5level [%thread] %logger{1} %encode{%message}{CRLF}%n"/>
      <SizeBasedTriggeringPolicy size="50 MB"/>
      <DefaultRolloverStrategy max="5" fileIndex="min"/>
    </RollingFile>
    <!-- Each message is one line of JSON. Statements hold values of rows, so only the owner may read them. -->
    <RollingFile name="audit" fileName="${sys:tagus.log.dir}/audit.log"
                 filePattern="${sys:tagus.log.dir}/audit.log.%i" createOnDemand="true" filePermissions="rw-------">
      <PatternLayout pattern="%message%n" charset="UTF-8"/>
      <SizeBasedTriggeringPolicy size="50 MB"/>
      <DefaultRolloverStrategy max="20" fileIndex="min"/>
    </RollingFile>
  </Appenders>
  <Loggers>
    <Logger name="io.tagus" level="info"/>
    <Logger name="io.tagus.audit" level="info" additivity="false">
      <AppenderRef ref="audit"/>
    </Logger>
    <!-- Calcite logs each error in a user's query as an error of its own. -->
    <Logger name="org.apache.calcite" level="off"/>
    <!-- gRPC warns of each call that is cut short. Tagus reports those itself. -->
    <Logger name="io.grpc" level="error"/>
    <Root level="warn">
      <AppenderRef ref="file"/>
    </Root>
  </Loggers>
</Configuration>
