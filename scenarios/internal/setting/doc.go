// Package setting changes one key of a scenario, as in "services.parse.cost=4".
package setting
