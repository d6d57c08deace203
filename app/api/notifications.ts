import { pageOf, pageQuery } from "../../lib/contract/common";
import {
  addChannelBody,
  changeChannelBody,
  channelSchema,
  channelTestSchema,
  deliveriesQuery,
  deliverySchema,
  savedChannelSchema,
} from "../../lib/contract/notifications";
import { ADMINS, AUDITORS, DECIDERS, PEOPLE, route } from "../../lib/server/http/route";
import { addChannel, changeChannel, removeChannel } from "../../lib/server/notifications/change-channels";
import { listChannels } from "../../lib/server/notifications/read-channels";
import { listDeliveries } from "../../lib/server/notifications/read-deliveries";
import { redeliver } from "../../lib/server/notifications/redeliver";
import { testChannel } from "../../lib/server/notifications/test-channel";

export const notificationRoutes = [
  route({
    method: "GET",
    path: "/channels",
    summary: "List the channels that messages go to",
    roles: AUDITORS,
    query: pageQuery,
    response: pageOf(channelSchema),
    handle: ({ query, context }) => listChannels(context.database, context.actor, query),
  }),
  route({
    method: "POST",
    path: "/channels",
    summary: "Add a webhook, a Slack channel or email",
    roles: ADMINS,
    body: addChannelBody,
    response: savedChannelSchema,
    status: 201,
    secret: true,
    handle: ({ body, context, request }) =>
      context.commit((tx) => addChannel(tx, { ...context, origin: new URL(request.url).origin }, body)),
  }),
  route({
    method: "PUT",
    path: "/channels/{id}",
    summary: "Change a channel, turn it on or off, or replace its signing secret",
    roles: ADMINS,
    body: changeChannelBody,
    response: savedChannelSchema,
    secret: true,
    handle: ({ params, body, context, request }) =>
      context.commit((tx) => changeChannel(tx, { ...context, origin: new URL(request.url).origin }, params.id, body)),
  }),
  route({
    method: "POST",
    path: "/channels/{id}/remove",
    summary: "Remove a channel, with its deliveries",
    roles: ADMINS,
    response: channelSchema,
    handle: ({ params, context }) => context.commit((tx) => removeChannel(tx, context.actor, params.id)),
  }),
  route({
    method: "POST",
    path: "/channels/{id}/test",
    summary: "Send a test message now",
    roles: ADMINS,
    response: channelTestSchema,
    handle: ({ params, context }) => testChannel(context, params.id),
  }),
  route({
    method: "GET",
    path: "/deliveries",
    summary: "List the messages of the last 30 days, the newest first",
    roles: PEOPLE,
    query: deliveriesQuery,
    response: pageOf(deliverySchema),
    handle: ({ query, context }) => listDeliveries(context.database, context.actor, query),
  }),
  route({
    method: "POST",
    path: "/deliveries/{id}/redeliver",
    summary: "Try a dead delivery again",
    roles: DECIDERS,
    response: deliverySchema,
    handle: ({ params, context }) => context.commit((tx) => redeliver(tx, context, params.id)),
  }),
];
