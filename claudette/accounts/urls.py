from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.i18n import set_language

from claudette.accounts.access import public
from claudette.accounts.views import own, people, signing_in

app_name = "accounts"
urlpatterns = [
    path("sign-in/", public(signing_in.SignIn.as_view()), name="sign_in"),
    path("sign-in/<str:token>/", signing_in.sign_in_link, name="sign_in_link"),
    path("sign-out/", public(LogoutView.as_view()), name="sign_out"),
    path("reset/", signing_in.forgot_password, name="forgot_password"),
    path("reset/<str:token>/", signing_in.reset_link, name="reset_link"),
    path("join/<str:token>/", signing_in.invitation_link, name="invitation_link"),
    path("language/", public(set_language), name="language"),
    path("account/", own.account, name="account"),
    path("workspaces/", own.workspaces, name="workspaces"),
    path("people/", people.people, name="people"),
    path("people/<int:pk>/", people.change_member, name="change_member"),
    path("people/<int:pk>/reset/", people.reset_member, name="reset_member"),
    path("people/invitations/<int:pk>/withdraw/", people.withdraw_invitation, name="withdraw_invitation"),
    path("audit/", people.audit, name="audit"),
]
