// The chain workload on SimGrid: chain_simgrid SERVICES DATASETS SEED prints the period.
#include <simgrid/s4u.hpp>

#include <cstdio>
#include <random>
#include <string>
#include <vector>

namespace s4u = simgrid::s4u;

int main(int argc, char** argv) {
  s4u::Engine engine(&argc, argv);
  // The plain model: a transfer takes size / bandwidth, with no TCP effects.
  s4u::Engine::set_config("network/model:CM02");
  s4u::Engine::set_config("network/crosstraffic:0");
  const int services = std::stoi(argv[1]), datasets = std::stoi(argv[2]);

  // The first and last hosts are the outside. Link and mailbox i join host i to the next.
  auto* zone = s4u::create_full_zone("chain");
  std::vector<s4u::Host*> hosts;
  std::vector<s4u::Mailbox*> mailboxes;
  for (int i = 0; i < services + 2; i++) {
    hosts.push_back(zone->create_host("host" + std::to_string(i), 1.0)->seal());
  }
  for (int i = 0; i <= services; i++) {
    const s4u::Link* link = zone->create_link("link" + std::to_string(i), 1.0)->seal();
    zone->add_route(hosts[i]->get_netpoint(), hosts[i + 1]->get_netpoint(), nullptr, nullptr, {s4u::LinkInRoute(link)});
    mailboxes.push_back(s4u::Mailbox::by_name(std::to_string(i)));
  }
  zone->seal();

  int payload = 0;
  std::mt19937_64 random(std::stoul(argv[3]));
  std::uniform_real_distribution<double> noise(0.9, 1.1);
  std::vector<double> deliveries;
  s4u::Actor::create("source", hosts.front(), [&] {
    for (int n = 0; n < datasets; n++) mailboxes.front()->put(&payload, 1);
  });
  for (int i = 0; i < services; i++) {
    s4u::Actor::create("service", hosts[i + 1], [&, i] {
      for (int n = 0; n < datasets; n++) {
        mailboxes[i]->get<int>();
        s4u::this_actor::execute((4 + i % 3) * noise(random));
        mailboxes[i + 1]->put(&payload, 1);
      }
    });
  }
  s4u::Actor::create("sink", hosts.back(), [&] {
    for (int n = 0; n < datasets; n++) {
      mailboxes.back()->get<int>();
      deliveries.push_back(s4u::Engine::get_clock());
    }
  });
  engine.run();

  const int half = datasets / 2;
  std::printf("%.9f\n", (deliveries.at(datasets - 1) - deliveries.at(half)) / (datasets - 1 - half));
}
