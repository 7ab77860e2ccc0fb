#!/bin/sh
# Has the service play Wong 4x4 against itself, with grpcurl and reflection alone.
# Usage: play.sh [HOST:PORT]
set -eu
server=${1:-127.0.0.1:50051}

# The value of one field of the reply, which grpcurl prints on a line of its own.
field() { echo "$reply" | sed -n "s/^ *\"$1\": //p" | tr -d '",'; }

text=4x4
while :; do
    reply=$(grpcurl -plaintext -d '{"position": {"game": "GAME_WONG", "text": "'"$text"'"}}' \
        "$server" smallboard.v1.SolverService/BestMove)
    text=$(field text)
    printf '%-5s %s\n' "$(field move)" "$text"
    [ "$(field is_over)" = true ] && break
done
echo "final score $(field score)"
