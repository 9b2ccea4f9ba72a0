//! System tools, credential stores, formatters and other agents.

use super::Does::*;
use super::{Does, Tool, tool};

const POWER: Does = System("shuts down or restarts the computer");
const ERASE: Does = Wipe("erases a disk");
const AGENT: Does = Reconfigure("changes a coding agent's configuration");
const UNGUARDED: Does = Reconfigure("starts another agent with its safety checks off");
const HOOKS: Does = Reconfigure("changes this repository's git hooks");

pub const TOOLS: &[Tool] = &[
    tool("shutdown reboot halt poweroff", &[("!-c", POWER)]),
    tool(
        "systemctl launchctl service",
        &[
            ("poweroff|reboot|halt", POWER),
            (
                "... stop|disable|mask|unload|bootout ssh*|network*|NetworkManager*|ufw|firewalld|gdm*|systemd-*",
                System("stops a service that the computer depends on"),
            ),
        ],
    ),
    tool(
        "diskutil",
        &[
            (
                "erase*|zeroDisk|randomDisk|secureErase|partitionDisk|reformat",
                ERASE,
            ),
            ("apfs delete*|erase*", ERASE),
        ],
    ),
    tool("format-volume clear-disk", &[("", ERASE)]),
    tool("lvremove vgremove pvremove", &[("", ERASE)]),
    tool(
        "zfs zpool btrfs cryptsetup",
        &[
            ("destroy|luksFormat|erase|luksErase !-n", ERASE),
            ("subvolume delete", ERASE),
            ("rollback", Destroy("rolls a disk back to an earlier state")),
        ],
    ),
    tool(
        "tmutil",
        &[(
            "delete*|disable|thinlocalsnapshots",
            Destroy("deletes or stops your backups"),
        )],
    ),
    tool(
        "userdel deluser groupdel chpasswd",
        &[("", System("removes or changes a user account"))],
    ),
    tool("passwd", &[("!-S", System("changes a user's password"))]),
    tool(
        "iptables ip6tables",
        &[("+-F|--flush", System("switches the firewall off"))],
    ),
    tool(
        "ufw nft csrutil spctl",
        &[
            (
                "disable|reset|flush",
                System("switches a protection of the computer off"),
            ),
            (
                "+--master-disable",
                System("switches a protection of the computer off"),
            ),
        ],
    ),
    tool(
        "apt apt-get",
        &[(
            "purge *sql*|*mongo*|*maria*|*redis*|docker* !-s",
            Destroy("removes a database server together with its data"),
        )],
    ),
    tool(
        "brew",
        &[(
            "uninstall +--zap",
            Destroy("removes an app together with its data"),
        )],
    ),
    tool(
        "wsl",
        &[(
            "+--unregister",
            Destroy("deletes a Linux installation with all its files"),
        )],
    ),
    tool(
        "security",
        &[
            (
                "find-*-password +-w|-g",
                Reveal("a password from the keychain"),
            ),
            ("dump-keychain|export", Reveal("the keychain")),
            ("delete-*", Destroy("deletes from the keychain")),
        ],
    ),
    tool(
        "secret-tool pass gopass",
        &[("lookup|show", Reveal("a stored password"))],
    ),
    tool(
        "sops age ansible-vault",
        &[
            (
                "+-d|--decrypt !-i !-o !--output",
                Reveal("a decrypted secret"),
            ),
            ("decrypt|view !-i", Reveal("a decrypted secret")),
        ],
    ),
    tool(
        "gpg gpg2",
        &[
            ("+--export-secret-*keys", Reveal("a private key")),
            ("+--delete-secret-*", Destroy("deletes a private key")),
        ],
    ),
    tool(
        "prettier biome eslint ruff rubocop oxlint",
        &[
            ("+--write|-w|--fix|-a", Edit),
            ("format !--check !--diff", Edit),
        ],
    ),
    tool("black isort rustfmt", &[("!--check !--diff", Edit)]),
    tool("gofmt goimports", &[("+-w", Edit)]),
    tool(
        "go",
        &[
            ("fmt|generate|get", Edit),
            ("mod tidy", Edit),
            ("mod init", Scaffold),
        ],
    ),
    tool("pre-commit lefthook husky prek", &[("uninstall", HOOKS)]),
    tool(
        "claude codex gemini copilot opencode pi crush cursor-agent",
        &[
            (
                "+--dangerously-*|--yolo|--safe-mode|--bare|--setting-sources|--permission-mode=bypassPermissions|*disableAllHooks*|*features.hooks=false|--disable=hooks|--pure|-ne|--no-extensions",
                UNGUARDED,
            ),
            (
                "mcp|config|features|hooks|plugin|plugins|extensions ... add*|remove|rm|set|install|uninstall|enable|disable",
                AGENT,
            ),
            ("setup-token", Reveal("a login token")),
        ],
    ),
];
