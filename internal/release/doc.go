// Command release builds streamsim for Linux, macOS and Windows on amd64 and
// arm64, and packs each build into dist/, with checksums. From the module's root:
//
//	go run ./internal/release v1.0.0
package main
