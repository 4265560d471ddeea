#!/bin/sh
# What `make demo` shows.
set -e
show() {
    printf '\n$ semrel %s\n' "$1"
    eval "semrel $1"
}
show 'score car wheel'
show 'score car poem'
show 'score "the cat chased a mouse" "a kitten hunts rodents"'
show 'matrix coffee tea cup bicycle'
show 'nearest violin -k 8'
show 'explain policeman chef -m wup'
show 'explain doctor hospital'
show 'evaluate ws353 men-test -m related -m esa -m lin --worst 0 --format text'
