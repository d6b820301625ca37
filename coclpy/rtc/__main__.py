"""runtime/src/compiler/connection.cpp starts this."""

from coclpy.rtc.server import serve

serve()
